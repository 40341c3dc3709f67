// Scenes with known answers, and those that the benchmark runs.
#include "tests/programs/d3d/nine/device.h"

#include <cstdio>

namespace scenes {
namespace {

// At pixel (40, 40), with the samples that pass in all:
//   1 clears to black, 2 clears depth and stencil,
//   3 is red and passes (4096), 4 is green and fails the depth test, 5 is culled,
//   6 is white and scissored (64), 7 fails the stencil test, 8 is blue or --cyan and passes (256).
// Draws 3 to 8 are in a group, and take their colour from the constant `tint`. Draw 9 shows a
// texture of red, green, blue and white in the last tile (1024).
const Scene known("known", 0, []() -> Frame {
    IDirect3DPixelShader9* shader = nullptr;
    CHECK(device->CreatePixelShader(
        compile("float4 tint; float4 main() : COLOR { return tint; }", "ps_2_0").data(), &shader));
    const RECT corner{16, 16, 24, 24};
    device->SetScissorRect(&corner);
    device->SetRenderState(D3DRS_STENCILFUNC, D3DCMP_EQUAL);
    device->SetRenderState(D3DRS_STENCILREF, 1);
    IDirect3DTexture9* four = makeTexture(2);
    D3DLOCKED_RECT locked;
    CHECK(four->LockRect(0, &locked, nullptr, 0));
    fill(locked, 2, {0xffff0000, 0xff00ff00, 0xff0000ff, 0xffffffff});
    four->UnlockRect(0);
    IDirect3DVertexBuffer9* last = makeVertices(tile(15).data(), sizeof(Quad));
    const auto tinted = [](const Quad& corners, std::array<float, 4> tint = {1, 1, 1, 1}) {
        device->SetPixelShaderConstantF(0, tint.data(), 1);
        draw(corners);
    };
    return [=](int) {
        device->Clear(0, nullptr, D3DCLEAR_TARGET, 0xff000000, 1, 0);
        device->Clear(0, nullptr, D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, 0, 1, 0);
        D3DPERF_BeginEvent(0, L"<Fates> & \u00e9");
        device->SetPixelShader(shader);
        tinted(quad(16, 16, 80, 80, 0.5), {1, 0, 0, 1});
        tinted(quad(16, 16, 80, 80, 0.75), {0, 1, 0, 1});
        tinted(quad(80, 16, 16, 80, 0.25));
        for (const auto test : {D3DRS_SCISSORTESTENABLE, D3DRS_STENCILENABLE}) {
            device->SetRenderState(test, TRUE);
            tinted(quad(16, 16, 80, 80, 0.25));
            device->SetRenderState(test, FALSE);
        }
        tinted(quad(32, 32, 48, 48, 0.25), {0, hasOption("--cyan") ? 1.0F : 0.0F, 1, 1});
        D3DPERF_EndEvent();
        device->SetPixelShader(nullptr);
        device->SetTexture(0, four);
        device->SetStreamSource(0, last, 0, sizeof(Vertex));
        device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2);
    };
});

// After a clear, each draw covers the first tile:
//   2 by a shader of model 1, which halves x, and gives a colour beyond 1 and two coordinates,
//   3 with transformed vertices, nearer, 4 fails the alpha test, 5 is cut away by clip plane 1,
//   6 writes red and green to two targets of its own.
const Scene oldWays("old_ways", 1, []() -> Frame {
    IDirect3DVertexShader9* halving = nullptr;
    IDirect3DPixelShader9* twoColors = nullptr;
    CHECK(device->CreateVertexShader(
        compile("vs_1_1\n def c0, 0.5, 1, 1, 1\n dcl_position v0\n dcl_texcoord v1\n"
                "mul oPos, v0, c0\n add oD0, c0, c1\n mov oT1.xy, v1\n",
                "asm")
            .data(),
        &halving));
    CHECK(device->CreatePixelShader(
        compile("ps_2_0\n def c0, 1, 0, 0, 1\n def c1, 0, 1, 0, 1\n mov oC0, c0\n mov oC1, c1\n",
                "asm")
            .data(),
        &twoColors));
    const float added[] = {-0.25, 2, -3, 0};
    const float plane[] = {0, 0, 0, -1};
    device->SetVertexShaderConstantF(1, added, 1);
    device->SetClipPlane(1, plane);
    device->SetRenderState(D3DRS_ALPHAFUNC, D3DCMP_GREATER);
    device->SetRenderState(D3DRS_ALPHAREF, 128);
    IDirect3DSurface9* back = nullptr;
    device->GetRenderTarget(0, &back);
    const auto makeTarget = [] {
        return surfaceOf(makeTexture(side, D3DPOOL_DEFAULT, D3DUSAGE_RENDERTARGET));
    };
    return [=, targets = std::array{makeTarget(), makeTarget()}](int) {
        const Vertex wide[] = {
            {-2, 1, 0.75, 0, 0, 0}, {-1, 1, 0.75, 0, 1, 0}, {-2, 0.5, 0.75, 0, 0, 1}};
        const float transformed[][4] = {
            {0, 0, 0.625, 0.5}, {32, 0, 0.625, 0.5}, {0, 64, 0.625, 0.5}};
        clear();
        device->SetVertexShader(halving);
        device->DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, wide, sizeof wide[0]);
        device->SetVertexShader(nullptr);
        device->SetFVF(D3DFVF_XYZRHW);
        device->DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, transformed, sizeof transformed[0]);
        device->SetFVF(Vertex::format);
        for (const auto& [test, on] :
             {std::pair(D3DRS_ALPHATESTENABLE, 1), std::pair(D3DRS_CLIPPLANEENABLE, 2)}) {
            device->SetRenderState(test, on);
            draw(tile(0, 0x3300ff00));
            device->SetRenderState(test, 0);
        }
        device->SetRenderTarget(0, targets[0]);
        device->SetRenderTarget(1, targets[1]);
        device->SetPixelShader(twoColors);
        draw(tile(0));
        device->SetPixelShader(nullptr);
        device->SetRenderTarget(1, nullptr);
        device->SetRenderTarget(0, back);
    };
});

// Prints what the program can see of identities and counts, and uses what is not captured.
const Scene identity("identity", 1, []() -> Frame {
    IDirect3DTexture9* texture = noiseTexture(4, 1);
    return [=](int frame) {
        clear();
        draw(tile(0, hue(frame)), texture);
        IDirect3DBaseTexture9* bound = nullptr;
        IDirect3DDevice9* owner = nullptr;
        IDirect3DSurface9* back = nullptr;
        device->GetTexture(0, &bound);
        texture->GetDevice(&owner);
        device->GetRenderTarget(0, &back);
        expect(bound == texture && owner == device, "the same objects");
        for (IUnknown* object : std::initializer_list<IUnknown*>{bound, owner, back})
            std::printf("%lu ", object->Release());
        IDirect3DTexture9* brief = noiseTexture(2, frame);
        draw(tile(1), brief);
        device->SetTexture(0, nullptr);
        IDirect3DTexture9* none = nullptr;
        std::printf(
            "%lu %lx %lx\n", brief->Release(), device->DrawTriPatch(1, nullptr, nullptr),
            device->CreateTexture(0, 0, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &none, nullptr));
    };
});

const Scene callBound("call_bound", 0, []() -> Frame {
    IDirect3DVertexBuffer9* vertices = makeVertices(quad(0, 0, 2, 2).data(), sizeof(Quad));
    return [=, draws = option("--draws", 5000)](int) {
        clear();
        for (int draw = 0; draw < draws; ++draw) {
            device->SetStreamSource(0, vertices, 0, sizeof(Vertex));
            device->SetFVF(Vertex::format);
            device->SetTexture(0, nullptr);
            device->SetRenderState(D3DRS_ZFUNC, D3DCMP_LESS);
            device->SetSamplerState(0, D3DSAMP_MAGFILTER, D3DTEXF_POINT);
            device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 1);
        }
    };
});

const Scene bigTextures("big_textures", 1, []() -> Frame {
    std::vector<IDirect3DTexture9*> textures(option("--megabytes", 256) / 16);
    for (IDirect3DTexture9*& texture : textures)
        texture = noiseTexture(2048, UINT(&texture - textures.data()));
    return [=](int frame) {
        clear();
        for (std::size_t at = 0; at < textures.size(); ++at)
            draw(tile(int(at % 16), hue(frame)), textures[at]);
    };
});

} // namespace
} // namespace scenes
