// What cannot be mapped goes through a staging copy of one subresource.
#include "wrappers/d3d/contents/resource.h"
#include "wrappers/d3d/contents/unpredicated.h"

#include <d3d11.h>

namespace stillframe::d3d {
namespace {

constexpr UINT drawnFlags = D3D11_BIND_RENDER_TARGET | D3D11_BIND_DEPTH_STENCIL |
                            D3D11_BIND_STREAM_OUTPUT | D3D11_BIND_UNORDERED_ACCESS;
constexpr UINT anyAccess = D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE;

// A typeless depth texture is read as the format that its depth views must have.
DXGI_FORMAT depthFormat(DXGI_FORMAT format) {
    switch (format) {
    case DXGI_FORMAT_R16_TYPELESS:
        return DXGI_FORMAT_D16_UNORM;
    case DXGI_FORMAT_R24G8_TYPELESS:
        return DXGI_FORMAT_D24_UNORM_S8_UINT;
    case DXGI_FORMAT_R32_TYPELESS:
        return DXGI_FORMAT_D32_FLOAT;
    case DXGI_FORMAT_R32G8X24_TYPELESS:
        return DXGI_FORMAT_D32_FLOAT_S8X24_UINT;
    default:
        return format;
    }
}

void rotateWords(const Mapped& mapped, const Extent& extent, int bits) {
    mapped.forEachPiece(extent, 0, extent.bytes(), [&](void* row, std::size_t, std::size_t size) {
        for (std::uint32_t& word : std::span(static_cast<std::uint32_t*>(row), size / 4))
            word = std::rotl(word, bits);
    });
}

class Resource11 : public Resource {
public:
    explicit Resource11(Com<ID3D11Resource> resource) : m_resource(std::move(resource)) {
        m_resource->GetDevice(m_device.put());
        m_device->GetImmediateContext(m_context.put());
        m_resource->GetType(&m_dimension);
        if (m_dimension == D3D11_RESOURCE_DIMENSION_BUFFER) {
            m_shape.width = describe<ID3D11Buffer, D3D11_BUFFER_DESC>("Buffer").ByteWidth;
        } else if (m_dimension == D3D11_RESOURCE_DIMENSION_TEXTURE1D) {
            m_shape.layers = describe<ID3D11Texture1D, D3D11_TEXTURE1D_DESC>("Texture1D").ArraySize;
        } else if (m_dimension == D3D11_RESOURCE_DIMENSION_TEXTURE3D) {
            const auto desc = describe<ID3D11Texture3D, D3D11_TEXTURE3D_DESC>("Texture3D");
            m_shape.height = desc.Height;
            m_shape.depth = desc.Depth;
        } else {
            const auto desc = describe<ID3D11Texture2D, D3D11_TEXTURE2D_DESC>("Texture2D");
            if ((desc.MiscFlags & D3D11_RESOURCE_MISC_TEXTURECUBE) != 0)
                m_shape.kind = "TextureCube";
            m_shape.height = desc.Height;
            m_shape.layers = desc.ArraySize;
            m_shape.samples = desc.SampleDesc.Count;
        }
    }

    bool read(std::uint32_t subresource, const Visitor& visit) override {
        if (m_shape.format->blockBytes == 0)
            return false;
        if (m_usage == D3D11_USAGE_STAGING &&
            visitMapped(m_resource, subresource, D3D11_MAP_READ, visit))
            return true;
        const Com<ID3D11Resource> staging = makeCopy(subresource, D3D11_USAGE_STAGING);
        if (!staging)
            return false;
        const Unpredicated unpredicated(m_context);
        if (m_shape.samples == 1) {
            m_context->CopySubresourceRegion(staging, levelInCopy(subresource), 0, 0, 0, m_resource,
                                             subresource, nullptr);
        } else {
            const Com<ID3D11Resource> resolved = makeCopy(subresource, D3D11_USAGE_DEFAULT);
            if (!resolved || m_shape.format->find('D') != nullptr)
                return false;
            m_context->ResolveSubresource(resolved, 0, m_resource, subresource, typedFormat());
            m_context->CopyResource(staging, resolved);
        }
        if (!rotatesDepth())
            return visitMapped(staging, levelInCopy(subresource), D3D11_MAP_READ, visit);
        return visitMapped(staging, 0, D3D11_MAP_READ_WRITE, [&](const Mapped& mapped) {
            rotateWords(mapped, m_shape.extent(subresource), -8);
            visit(mapped);
        });
    }

    bool replace(std::uint32_t subresource, ByteView contents) override {
        const Extent extent = m_shape.extent(subresource);
        const Visitor fill = [&](const Mapped& mapped) { mapped.fill(extent, 0, contents); };
        if (m_shape.samples > 1)
            return false;
        if (m_usage != D3D11_USAGE_DEFAULT)
            return map(subresource,
                       m_usage == D3D11_USAGE_DYNAMIC ? WriteMode::Discard : WriteMode::Change, 0,
                       0, fill);
        const Unpredicated unpredicated(m_context);
        if (m_shape.format->find('D') == nullptr) {
            m_context->UpdateSubresource(m_resource, subresource, nullptr, contents.data(),
                                         UINT(extent.rowBytes),
                                         UINT(extent.rowBytes * extent.rows));
            return true;
        }
        const Com<ID3D11Resource> staging = makeCopy(subresource, D3D11_USAGE_STAGING);
        const Visitor fillDepth = [&, bits = rotatesDepth() ? 8 : 0](const Mapped& mapped) {
            fill(mapped);
            if (bits != 0)
                rotateWords(mapped, extent, bits);
        };
        if (!staging || !visitMapped(staging, 0, D3D11_MAP_WRITE, fillDepth))
            return false;
        m_context->CopySubresourceRegion(m_resource, subresource, 0, 0, 0, staging, 0, nullptr);
        return true;
    }

    bool map(std::uint32_t subresource, WriteMode mode, std::uint32_t /*begin*/,
             std::uint32_t /*end*/, const Visitor& visit) override {
        return visitMapped(m_resource, subresource,
                           mode == WriteMode::Discard       ? D3D11_MAP_WRITE_DISCARD
                           : mode == WriteMode::NoOverwrite ? D3D11_MAP_WRITE_NO_OVERWRITE
                                                            : D3D11_MAP_WRITE,
                           visit);
    }

private:
    // Wine hands out 24 bits of depth above the stencil, as OpenGL does, and not below it.
    bool rotatesDepth() const {
        if (m_shape.format->value != DXGI_FORMAT_D24_UNORM_S8_UINT || !m_shape.drawnTo)
            return false;
        static const bool rotates = [&] {
            D3D11_TEXTURE2D_DESC desc{1, 1, 1, 1, DXGI_FORMAT_D24_UNORM_S8_UINT, {1, 0}};
            Com<ID3D11Texture2D> cleared;
            Com<ID3D11Texture2D> copy;
            Com<ID3D11DepthStencilView> view;
            desc.BindFlags = D3D11_BIND_DEPTH_STENCIL;
            m_device->CreateTexture2D(&desc, nullptr, cleared.put());
            desc = {1, 1, 1, 1, desc.Format, {1, 0}, D3D11_USAGE_STAGING, 0, anyAccess};
            m_device->CreateTexture2D(&desc, nullptr, copy.put());
            if (!cleared || !copy ||
                FAILED(m_device->CreateDepthStencilView(cleared, nullptr, view.put())))
                throw std::bad_alloc();
            m_context->ClearDepthStencilView(view, D3D11_CLEAR_DEPTH | D3D11_CLEAR_STENCIL, 0, 1);
            m_context->CopyResource(copy, cleared);
            bool low = false;
            visitMapped(copy, 0, D3D11_MAP_READ, [&](const Mapped& one) { low = *one.data == 1; });
            return low;
        }();
        return rotates;
    }

    template <class Interface, class Desc>
    Desc describe(const char* kind) {
        Desc desc{};
        as<Interface>(m_resource)->GetDesc(&desc);
        m_shape.kind = kind;
        m_shape.drawnTo = (desc.BindFlags & drawnFlags) != 0;
        m_usage = desc.Usage;
        if constexpr (requires { desc.Format; }) {
            const bool depth = (desc.BindFlags & D3D11_BIND_DEPTH_STENCIL) != 0;
            m_format = desc.Format;
            m_shape.format = &dxgiFormat(depth ? depthFormat(desc.Format) : desc.Format);
            m_shape.width = desc.Width;
            m_shape.mips = desc.MipLevels;
        }
        return desc;
    }

    // DXGI lists the typed formats after their typeless one.
    DXGI_FORMAT typedFormat() const {
        if (m_format == DXGI_FORMAT_B8G8R8A8_TYPELESS)
            return DXGI_FORMAT_B8G8R8A8_UNORM;
        return DXGI_FORMAT(m_format + int(m_shape.format->typeless));
    }

    // The top level of a compressed texture is whole blocks, so a small mip needs a chain above it.
    std::uint32_t levelInCopy(std::uint32_t subresource) const {
        const Format& format = *m_shape.format;
        const std::uint32_t mip = subresource % m_shape.mips;
        std::uint32_t level = 0;
        while (level < mip &&
               (m_shape.atMip(m_shape.width, mip - level) % format.blockWidth != 0 ||
                m_shape.atMip(m_shape.height, mip - level) % format.blockHeight != 0))
            ++level;
        return level;
    }

    Com<ID3D11Resource> makeCopy(std::uint32_t subresource, D3D11_USAGE usage) const {
        const UINT mips = levelInCopy(subresource) + 1;
        const auto size = [&](UINT top) { return m_shape.atMip(top, subresource + 1 - mips); };
        const UINT width = size(m_shape.width);
        const UINT height = size(m_shape.height);
        const UINT access = usage == D3D11_USAGE_STAGING ? anyAccess : 0;
        const UINT bind = usage == D3D11_USAGE_STAGING ? 0 : D3D11_BIND_RENDER_TARGET;
        const auto make =
            [&]<class Desc, class Made>(HRESULT (WINAPI ID3D11Device::*create)(
                                            const Desc*, const D3D11_SUBRESOURCE_DATA*, Made**),
                                        const std::type_identity_t<Desc>& desc) {
                Com<Made> made;
                (m_device.get()->*create)(&desc, nullptr, made.put());
                return Com<ID3D11Resource>(made);
            };
        if (m_dimension == D3D11_RESOURCE_DIMENSION_BUFFER)
            return make(&ID3D11Device::CreateBuffer, {width, usage, 0, access});
        if (m_dimension == D3D11_RESOURCE_DIMENSION_TEXTURE1D)
            return make(&ID3D11Device::CreateTexture1D, {width, 1, 1, m_format, usage, 0, access});
        if (m_dimension == D3D11_RESOURCE_DIMENSION_TEXTURE3D)
            return make(&ID3D11Device::CreateTexture3D,
                        {width, height, size(m_shape.depth), mips, m_format, usage, 0, access});
        return make(&ID3D11Device::CreateTexture2D,
                    {width, height, mips, 1, m_format, {1, 0}, usage, bind, access});
    }

    bool visitMapped(ID3D11Resource* resource, UINT subresource, D3D11_MAP type,
                     const Visitor& visit) const {
        D3D11_MAPPED_SUBRESOURCE mapped{};
        if (FAILED(m_context->Map(resource, subresource, type, 0, &mapped)))
            return false;
        const ScopeExit unmap([&] { m_context->Unmap(resource, subresource); });
        visit({static_cast<std::uint8_t*>(mapped.pData), mapped.RowPitch, mapped.DepthPitch});
        return true;
    }

    Com<ID3D11Resource> m_resource;
    Com<ID3D11Device> m_device;
    Com<ID3D11DeviceContext> m_context;
    D3D11_RESOURCE_DIMENSION m_dimension{};
    D3D11_USAGE m_usage{};
    DXGI_FORMAT m_format{};
};

} // namespace

std::unique_ptr<Resource> openResource11(IUnknown* object) {
    Com<ID3D11Resource> resource = as<ID3D11Resource>(object);
    return resource ? std::make_unique<Resource11>(std::move(resource)) : nullptr;
}

} // namespace stillframe::d3d
