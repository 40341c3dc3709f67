#include "wrappers/d3d/contents/device_copy9.h"

#include "wrappers/d3d/contents/own_drawing9.h"
#include "wrappers/d3d/contents/samples.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

constexpr UINT tileSide = 256;
constexpr D3DFORMAT exactFormat = D3DFMT_A32B32G32R32F;

using Coordinates = std::array<float, 3>;

struct Corner {
    static constexpr DWORD format = D3DFVF_XYZRHW | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE3(0);
    std::array<float, 4> position;
    Coordinates coordinates;
};

// The bias leaves the choice of the mip to D3DSAMP_MAXMIPLEVEL.
constexpr std::pair<D3DSAMPLERSTATETYPE, DWORD> plainSampling[] = {
    {D3DSAMP_MINFILTER, D3DTEXF_POINT},    {D3DSAMP_MAGFILTER, D3DTEXF_POINT},
    {D3DSAMP_MIPFILTER, D3DTEXF_POINT},    {D3DSAMP_ADDRESSU, D3DTADDRESS_CLAMP},
    {D3DSAMP_ADDRESSV, D3DTADDRESS_CLAMP}, {D3DSAMP_ADDRESSW, D3DTADDRESS_CLAMP},
    {D3DSAMP_SRGBTEXTURE, FALSE},          {D3DSAMP_MIPMAPLODBIAS, std::bit_cast<DWORD>(-15.0F)}};

Com<IDirect3DPixelShader9> makeCopyingShader(IDirect3DDevice9* device, D3DRESOURCETYPE type) {
    DWORD sampler = D3DSTT_2D;
    if (type != D3DRTYPE_TEXTURE)
        sampler = type == D3DRTYPE_CUBETEXTURE ? D3DSTT_CUBE : D3DSTT_VOLUME;
    // clang-format off
    const DWORD tokens[] = {
        0xffff0200,                                     // ps_2_0
        0x0200001f, 0x80000000, 0xb00f0000,             // dcl t0
        0x0200001f, 0x80000000 | sampler, 0xa00f0800,   // dcl_2d s0
        0x03000042, 0x800f0000, 0xb0e40000, 0xa0e40800, // texld r0, t0, s0
        0x02000001, 0x800f0800, 0x80e40000,             // mov oC0, r0
        0x0000ffff};
    // clang-format on
    Com<IDirect3DPixelShader9> shader;
    device->CreatePixelShader(tokens, shader.put());
    return shader;
}

Coordinates directionOf(std::uint32_t face, float u, float v) {
    const float s = 2 * u - 1;
    const float t = 2 * v - 1;
    const Coordinates directions[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                      {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
    return directions[face];
}

class Sampler {
public:
    Sampler(IDirect3DDevice9* device, IDirect3DBaseTexture9* texture, const Shape& shape)
        : m_device(device), m_texture(texture), m_shape(shape),
          m_shader(makeCopyingShader(device, texture->GetType())) {
        const UINT width = std::min(shape.width, tileSide);
        const UINT height = std::min(shape.height, tileSide);
        device->CreateRenderTarget(width, height, exactFormat, D3DMULTISAMPLE_NONE, 0, FALSE,
                                   m_target.put(), nullptr);
        device->CreateOffscreenPlainSurface(width, height, exactFormat, D3DPOOL_SYSTEMMEM,
                                            m_copy.put(), nullptr);
    }

    bool bind() const {
        if (!m_shader || !m_target || !m_copy)
            return false;
        for (const auto& [state, value] : plainSampling)
            m_device->SetSamplerState(0, state, value);
        m_device->SetTextureStageState(0, D3DTSS_TEXCOORDINDEX, 0);
        m_device->SetTextureStageState(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_DISABLE);
        m_device->SetVertexShader(nullptr);
        m_device->SetPixelShader(m_shader);
        m_device->SetFVF(Corner::format);
        m_device->SetTexture(0, m_texture);
        return drawPlainlyTo(m_device, m_target);
    }

    // Changes the texels in which the device's copy differs.
    bool correct(std::uint32_t subresource, Bytes& bytes) const {
        m_device->SetSamplerState(0, D3DSAMP_MAXMIPLEVEL, subresource % m_shape.mips);
        const Size size{m_shape.atMip(m_shape.width, subresource),
                        m_shape.atMip(m_shape.height, subresource),
                        m_shape.atMip(m_shape.depth, subresource)};
        for (UINT z = 0; z < size.depth; ++z)
            for (UINT y = 0; y < size.height; y += tileSide)
                for (UINT x = 0; x < size.width; x += tileSide) {
                    const D3DBOX tile{x, y, std::min(x + tileSide, size.width),
                                      std::min(y + tileSide, size.height), z};
                    if (!draw(subresource / m_shape.mips, size, tile) || !read(size, tile, bytes))
                        return false;
                }
        return true;
    }

private:
    struct Size {
        UINT width, height, depth;
    };

    bool draw(std::uint32_t face, const Size& size, const D3DBOX& tile) const {
        const auto corner = [&](UINT x, UINT y) {
            const float u = float(x) / float(size.width);
            const float v = float(y) / float(size.height);
            const float w = (float(tile.Front) + 0.5F) / float(size.depth);
            // Direct3D 9 has pixels' centres at whole numbers.
            return Corner{{float(x - tile.Left) - 0.5F, float(y - tile.Top) - 0.5F, 0.5F, 1},
                          m_shape.layers > 1 ? directionOf(face, u, v) : Coordinates{u, v, w}};
        };
        const Corner corners[] = {corner(tile.Left, tile.Top), corner(tile.Right, tile.Top),
                                  corner(tile.Left, tile.Bottom), corner(tile.Right, tile.Bottom)};
        return SUCCEEDED(
            m_device->DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, corners, sizeof(Corner)));
    }

    bool read(const Size& size, const D3DBOX& tile, Bytes& bytes) const {
        D3DLOCKED_RECT locked{};
        if (FAILED(m_device->GetRenderTargetData(m_target, m_copy)) ||
            FAILED(m_copy->LockRect(&locked, nullptr, D3DLOCK_READONLY)))
            return false;
        for (UINT y = tile.Top; y < tile.Bottom; ++y) {
            const auto* row = reinterpret_cast<const Sample*>(static_cast<char*>(locked.pBits) +
                                                              (y - tile.Top) * locked.Pitch);
            const std::size_t first = (std::size_t(tile.Front) * size.height + y) * size.width;
            for (UINT x = tile.Left; x < tile.Right; ++x)
                storeSample(*m_shape.format, row[x - tile.Left],
                            &bytes[(first + x) * m_shape.format->blockBytes]);
        }
        m_copy->UnlockRect();
        return true;
    }

    IDirect3DDevice9* m_device;
    IDirect3DBaseTexture9* m_texture;
    const Shape& m_shape;
    Com<IDirect3DPixelShader9> m_shader;
    Com<IDirect3DSurface9> m_target;
    Com<IDirect3DSurface9> m_copy;
};

} // namespace

void readDeviceCopy(IDirect3DBaseTexture9* texture,
                    const std::function<void(std::uint32_t, Bytes)>& take) {
    const std::unique_ptr<Resource> resource = openResource(texture);
    const Shape& shape = resource->shape();
    if (!followsFromSamples(*shape.format))
        return;
    Com<IDirect3DDevice9> device;
    texture->GetDevice(device.put());
    const Sampler sampler(device, texture, shape);
    const SavedState9 saved(device);
    if (!saved.isWhole() || !sampler.bind())
        return;
    for (std::uint32_t at = 0; at < shape.subresources(); ++at) {
        std::optional<Bytes> bytes = resource->contents(at);
        const bool onDevice = at % shape.mips >= texture->GetLOD();
        if (bytes && (!onDevice || sampler.correct(at, *bytes)))
            take(at, std::move(*bytes));
    }
}

} // namespace stillframe::d3d
