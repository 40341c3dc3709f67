#include "wrappers/d3d/backend/inspect/loaded_texels.h"

#include "wrappers/d3d/backend/shaders/own_shaders11.h"
#include "wrappers/d3d/state/state11.h"

namespace stillframe::d3d {
namespace {

using protocol::ImageAspect;

struct Loading {
    DXGI_FORMAT stored; // of the copy
    DXGI_FORMAT viewed;
    Encoding encoding;
    UINT layer = 0;
};

// Stored values are shown as they are, so sRGB is not decoded. DXGI lists a typeless format just
// before its plain one, and that just before sRGB.
DXGI_FORMAT plainFormat(const Format& format) {
    switch (format.value) {
    case DXGI_FORMAT_B8G8R8A8_TYPELESS:
    case DXGI_FORMAT_B8G8R8A8_UNORM_SRGB:
        return DXGI_FORMAT_B8G8R8A8_UNORM;
    case DXGI_FORMAT_B8G8R8X8_TYPELESS:
    case DXGI_FORMAT_B8G8R8X8_UNORM_SRGB:
        return DXGI_FORMAT_B8G8R8X8_UNORM;
    case DXGI_FORMAT_R8G8B8A8_UNORM_SRGB:
    case DXGI_FORMAT_BC7_UNORM_SRGB:
        return DXGI_FORMAT(format.value - 1);
    case DXGI_FORMAT_R32_TYPELESS:
        return DXGI_FORMAT_R32_FLOAT;
    default:
        return DXGI_FORMAT(format.value + (format.typeless ? 1 : 0));
    }
}

Loading loadingOf(const Format& format, ImageAspect aspect) {
    const bool stencil = aspect == ImageAspect::Stencil;
    const Encoding encoding = stencil ? Encoding::Uint : Encoding::Float;
    switch (format.value) {
    case DXGI_FORMAT_D16_UNORM:
        return {DXGI_FORMAT_R16_TYPELESS, DXGI_FORMAT_R16_UNORM, encoding};
    case DXGI_FORMAT_D32_FLOAT:
        return {DXGI_FORMAT_R32_TYPELESS, DXGI_FORMAT_R32_FLOAT, encoding};
    case DXGI_FORMAT_D24_UNORM_S8_UINT:
        return {DXGI_FORMAT_R24G8_TYPELESS,
                stencil ? DXGI_FORMAT_X24_TYPELESS_G8_UINT : DXGI_FORMAT_R24_UNORM_X8_TYPELESS,
                encoding};
    case DXGI_FORMAT_D32_FLOAT_S8X24_UINT:
        return {DXGI_FORMAT_R32G8X24_TYPELESS,
                stencil ? DXGI_FORMAT_X32_TYPELESS_G8X24_UINT
                        : DXGI_FORMAT_R32_FLOAT_X8X24_TYPELESS,
                encoding};
    default:
        const DXGI_FORMAT plain = plainFormat(format);
        const std::vector<Channel>& channels = dxgiFormat(plain).channels;
        return {plain, plain, channels.empty() ? Encoding::Float : channels[0].encoding};
    }
}

// Depth and stencil fill red, green and blue, as they do when they are decoded.
void spread(protocol::Image& image, ImageAspect aspect) {
    const bool stencil = aspect == ImageAspect::Stencil;
    for (std::size_t at = 0; at < image.pixels.size(); at += 16) {
        std::array<std::uint32_t, 4> texel{};
        std::memcpy(texel.data(), &image.pixels[at], sizeof texel);
        const std::uint32_t value = texel[stencil ? 1 : 0];
        texel = {value, value, value, stencil ? 1 : std::bit_cast<std::uint32_t>(1.0F)};
        std::memcpy(&image.pixels[at], texel.data(), sizeof texel);
    }
}

// Back to the bytes that an sRGB view has decoded.
void encodeAgain(protocol::Image& image) {
    Bytes bytes(image.pixelCount() * 4);
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const double value = protocol::channelValue(image, at / 4, at % 4);
        bytes[at] =
            std::uint8_t(std::lround((at % 4 == 3 ? value : base::encodeSrgb(value)) * 255));
    }
    image = {image.width, image.height, protocol::PixelFormat::Rgba8, std::move(bytes)};
}

// A deferred context starts with no state, and its list leaves that of the replay as it was.
class TexelLoader {
public:
    explicit TexelLoader(IUnknown* texture) : m_device(deviceOf(as<ID3D11DeviceChild>(texture))) {
        m_device->CreateDeferredContext(0, m_context.put());
    }

    ID3D11DeviceContext* context() const { return m_context; }

    Com<ID3D11Texture2D> makeTexture(const D3D11_TEXTURE2D_DESC& desc,
                                     const D3D11_SUBRESOURCE_DATA* contents = nullptr) const {
        Com<ID3D11Texture2D> made;
        if (m_context)
            m_device->CreateTexture2D(&desc, contents, made.put());
        return made;
    }

    std::optional<protocol::Image> load(ID3D11Texture2D* from, const Loading& how,
                                        player::Size size, std::uint32_t samples,
                                        std::uint32_t sample) const {
        D3D11_SHADER_RESOURCE_VIEW_DESC viewing{how.viewed, D3D11_SRV_DIMENSION_TEXTURE2D};
        viewing.Texture2D = {0, 1};
        if (samples > 1) {
            viewing.ViewDimension = D3D11_SRV_DIMENSION_TEXTURE2DMSARRAY;
            viewing.Texture2DMSArray = {how.layer, 1};
        }
        const Com<ID3D11Texture2D> target = makeTexture({UINT(size.width),
                                                         UINT(size.height),
                                                         1,
                                                         1,
                                                         wideFormat(how.encoding),
                                                         {1, 0},
                                                         D3D11_USAGE_DEFAULT,
                                                         D3D11_BIND_RENDER_TARGET});
        const Bytes covering = coveringVertexCode();
        const Bytes loading = texelLoadingCode(how.encoding, samples, sample);
        Com<ID3D11ShaderResourceView> source;
        Com<ID3D11RenderTargetView> destination;
        Com<ID3D11VertexShader> vertices;
        Com<ID3D11PixelShader> pixels;
        if (!target || FAILED(m_device->CreateShaderResourceView(from, &viewing, source.put())) ||
            FAILED(m_device->CreateRenderTargetView(target, nullptr, destination.put())) ||
            FAILED(m_device->CreateVertexShader(covering.data(), covering.size(), nullptr,
                                                vertices.put())) ||
            FAILED(
                m_device->CreatePixelShader(loading.data(), loading.size(), nullptr, pixels.put())))
            return std::nullopt;
        const D3D11_VIEWPORT viewport{0, 0, float(size.width), float(size.height), 0, 1};
        m_context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
        m_context->VSSetShader(vertices, nullptr, 0);
        m_context->RSSetViewports(1, &viewport);
        m_context->PSSetShader(pixels, nullptr, 0);
        m_context->PSSetShaderResources(0, 1, source.address());
        m_context->OMSetRenderTargets(1, destination.address(), nullptr);
        m_context->Draw(3, 0);
        Com<ID3D11CommandList> list;
        Com<ID3D11DeviceContext> immediate;
        if (FAILED(m_context->FinishCommandList(FALSE, list.put())))
            return std::nullopt;
        m_device->GetImmediateContext(immediate.put());
        immediate->ExecuteCommandList(list, TRUE);
        return openResource(target)->image(0);
    }

private:
    Com<ID3D11Device> m_device;
    Com<ID3D11DeviceContext> m_context;
};

} // namespace

std::vector<protocol::Image> loadSamples(IUnknown* texture, std::uint32_t subresource,
                                         const Format& format, ImageAspect aspect,
                                         std::uint32_t count) {
    const auto original = as<ID3D11Texture2D>(texture);
    if (!original)
        return {};
    const TexelLoader loader(texture);
    Loading how = loadingOf(format, aspect);
    D3D11_TEXTURE2D_DESC desc{};
    original->GetDesc(&desc);
    Com<ID3D11Texture2D> source = original;
    if (aspect == ImageAspect::Color) {
        how.viewed = dxgiFormat(desc.Format).typeless ? how.viewed : desc.Format;
        how.layer = subresource;
    } else {
        // A texture with a format of depth allows no shader to read it.
        source = loader.makeTexture({desc.Width, desc.Height, 1, 1, how.stored, desc.SampleDesc,
                                     D3D11_USAGE_DEFAULT,
                                     D3D11_BIND_DEPTH_STENCIL | D3D11_BIND_SHADER_RESOURCE});
        if (!source)
            return {};
        loader.context()->CopySubresourceRegion(source, 0, 0, 0, 0, original, subresource, nullptr);
    }
    std::vector<protocol::Image> samples;
    for (std::uint32_t sample = 0; sample < count; ++sample) {
        auto image = loader.load(source, how, {int(desc.Width), int(desc.Height)},
                                 desc.SampleDesc.Count, sample);
        if (!image)
            return {};
        if (aspect != ImageAspect::Color)
            spread(*image, aspect);
        else if (isSrgb(dxgiFormat(how.viewed)))
            encodeAgain(*image);
        samples.push_back(std::move(*image));
    }
    return samples;
}

std::vector<protocol::Image> loadBlocks(IUnknown* texture, const Format& format, player::Size size,
                                        ByteView blocks) {
    const TexelLoader loader(texture);
    const Loading how = loadingOf(format, ImageAspect::Color);
    const Extent extent = format.extent(size.width, size.height, 1);
    const D3D11_SUBRESOURCE_DATA contents{blocks.data(), UINT(extent.rowBytes)};
    const Com<ID3D11Texture2D> copy =
        loader.makeTexture({UINT(extent.rowBytes / format.blockBytes * format.blockWidth),
                            extent.rows * format.blockHeight,
                            1,
                            1,
                            how.stored,
                            {1, 0},
                            D3D11_USAGE_IMMUTABLE,
                            D3D11_BIND_SHADER_RESOURCE},
                           &contents);
    if (const auto image = copy ? loader.load(copy, how, size, 1, 0) : std::nullopt)
        return {*image};
    return {};
}

} // namespace stillframe::d3d
