// Fixed function, shaders, state blocks, and a reset.
#include "tests/programs/d3d/nine/device.h"

namespace scenes {
namespace {

// All of it is set before the first frame.
const Scene fixedFunction("fixed_function", 2, []() -> Frame {
    struct Lit {
        float x, y, z, normal[3], u, v;
    };
    device->SetFVF(D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1);
    const D3DLIGHT9 light{D3DLIGHT_DIRECTIONAL, {1, 0.75, 0.5, 1}, {}, {}, {}, {0.25, 0, 1}};
    const D3DMATERIAL9 material{{0.75, 1, 1, 1}, {1, 1, 1, 1}};
    const float plane[] = {0, 1, 0, 0.25};
    device->SetLight(100, &light);
    device->LightEnable(100, TRUE);
    device->SetMaterial(&material);
    device->SetClipPlane(0, plane);
    for (const auto& [state, value] : std::initializer_list<std::pair<D3DRENDERSTATETYPE, DWORD>>{
             {D3DRS_LIGHTING, TRUE},
             {D3DRS_AMBIENT, 0x202020},
             {D3DRS_CLIPPLANEENABLE, 1},
             {D3DRS_FOGENABLE, TRUE},
             {D3DRS_FOGCOLOR, 0x4080ff},
             {D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR},
             {D3DRS_TEXTUREFACTOR, 0x301000}})
        device->SetRenderState(state, value);
    device->SetTexture(0, noiseTexture(8, 1));
    device->SetSamplerState(0, D3DSAMP_MAGFILTER, D3DTEXF_LINEAR);
    device->SetTextureStageState(1, D3DTSS_COLOROP, D3DTOP_ADD);
    device->SetTextureStageState(1, D3DTSS_COLORARG1, D3DTA_TFACTOR);
    return [](int frame) {
        const Lit corners[] = {{-1, 1, 0.25, {0, 0, -1}, 0, 0},
                               {1, 1, 0.25, {0.6F, 0, -0.8F}, 1, 0},
                               {-1, -1, 0.5, {0, 0.6F, -0.8F}, 0, 1},
                               {1, -1, 0.5, {0, 0, -1}, 1, 1}};
        const std::uint16_t indices[] = {0, 1, 2, 2, 1, 3};
        clear();
        CHECK(device->DrawIndexedPrimitiveUP(D3DPT_TRIANGLELIST, 0, 4, 2, indices, D3DFMT_INDEX16,
                                             corners, sizeof(Lit)));
        // For the next frame.
        D3DMATRIX world{};
        world._11 = 1 - float(frame % 16) / 100;
        world._22 = world._33 = world._44 = 1;
        device->SetTransform(D3DTS_WORLD, &world);
    };
});

// Instances of model 3, a block that was recorded long before, and one that restores all state.
const Scene shaders("shaders", 4, []() -> Frame {
    IDirect3DVertexShader9* vertices = nullptr;
    IDirect3DPixelShader9* pixels = nullptr;
    CHECK(
        device->CreateVertexShader(compile("vs_3_0\n dcl_position v0\n dcl_texcoord0 v1\n"
                                           "dcl_texcoord1 v2\n dcl_position o0\n dcl_texcoord o1\n"
                                           "mad o0, v2.x, c200, v0\n mov o1, v1\n",
                                           "asm")
                                       .data(),
                                   &vertices));
    CHECK(device->CreatePixelShader(
        compile("ps_3_0\n dcl_texcoord v0\n dcl_2d s0\n texld r0, v0, s0\n"
                "if b1\n mul r0, r0, c3\n endif\n mov oC0, r0\n",
                "asm")
            .data(),
        &pixels));
    const D3DVERTEXELEMENT9 elements[] = {{0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0},
                                          {0, 16, D3DDECLTYPE_FLOAT2, 0, D3DDECLUSAGE_TEXCOORD, 0},
                                          {1, 0, D3DDECLTYPE_FLOAT1, 0, D3DDECLUSAGE_TEXCOORD, 1},
                                          D3DDECL_END()};
    IDirect3DVertexDeclaration9* declaration = nullptr;
    CHECK(device->CreateVertexDeclaration(elements, &declaration));
    IDirect3DIndexBuffer9* indices = nullptr;
    void* memory = nullptr;
    CHECK(device->CreateIndexBuffer(16, 0, D3DFMT_INDEX32, D3DPOOL_DEFAULT, &indices, nullptr));
    CHECK(indices->Lock(0, 0, &memory, 0));
    fill({0, memory}, 4, {0, 1, 2, 3});
    indices->Unlock();
    const float steps[] = {0, 1};
    const float across[] = {0.5, 0, 0, 0};
    const BOOL tinted = TRUE;
    device->SetVertexShaderConstantF(200, across, 1);
    device->SetPixelShaderConstantB(1, &tinted, 1);
    IDirect3DVertexBuffer9* streams[] = {makeVertices(tile(0).data(), sizeof(Quad)),
                                         makeVertices(steps, sizeof steps)};
    IDirect3DTexture9* texture = noiseTexture(4, 2);

    IDirect3DStateBlock9* instanced = nullptr;
    IDirect3DStateBlock9* all = nullptr;
    CHECK(device->BeginStateBlock());
    device->SetVertexShader(vertices);
    device->SetPixelShader(pixels);
    device->SetVertexDeclaration(declaration);
    device->SetIndices(indices);
    device->SetTexture(0, texture);
    device->SetStreamSource(0, streams[0], 0, sizeof(Vertex));
    device->SetStreamSource(1, streams[1], 0, sizeof(float));
    device->SetStreamSourceFreq(0, D3DSTREAMSOURCE_INDEXEDDATA | 2);
    device->SetStreamSourceFreq(1, D3DSTREAMSOURCE_INSTANCEDATA | 1);
    CHECK(device->EndStateBlock(&instanced));
    CHECK(device->CreateStateBlock(D3DSBT_ALL, &all));
    return [=](int frame) {
        const float tint[] = {1, float(frame % 8 + 1) / 8, 0.5, 1};
        clear();
        all->Capture();
        instanced->Apply();
        device->SetPixelShaderConstantF(3, tint, 1);
        CHECK(device->DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, 0, 0, 4, 0, 2));
        all->Apply();
        // What goes into a block has no effect until that is applied.
        IDirect3DStateBlock9* onlyGreen = nullptr;
        CHECK(device->BeginStateBlock());
        device->SetRenderState(D3DRS_COLORWRITEENABLE, D3DCOLORWRITEENABLE_GREEN);
        CHECK(device->EndStateBlock(&onlyGreen));
        draw(tile(2, hue(frame)));
        onlyGreen->Apply();
        onlyGreen->Release();
        draw(tile(3, hue(frame)));
        all->Apply();
    };
});

// For --extended, which has no managed pool. A second swap chain is presented first.
const Scene twoChains("two_chains", 1, []() -> Frame {
    IDirect3DSwapChain9* other = nullptr;
    IDirect3DSurface9* otherBack = nullptr;
    D3DPRESENT_PARAMETERS small = presenting;
    small.BackBufferWidth = small.BackBufferHeight = tileSide;
    small.EnableAutoDepthStencil = FALSE;
    CHECK(device->CreateAdditionalSwapChain(&small, &other));
    CHECK(other->GetBackBuffer(0, D3DBACKBUFFER_TYPE_MONO, &otherBack));
    return [=](int frame) {
        CHECK(device->ColorFill(otherBack, nullptr, 0xff102030));
        CHECK(other->Present(nullptr, nullptr, nullptr, nullptr, 0));
        clear();
        draw(tile(0, hue(frame)));
    };
});

// Each frame draws, resets the device to another size, and draws again.
const Scene reset("reset", 1, []() -> Frame {
    return [texture = noiseTexture(4, 3)](int frame) {
        clear();
        device->SetRenderState(D3DRS_COLORWRITEENABLE, D3DCOLORWRITEENABLE_RED);
        draw(tile(1), texture);
        device->EndScene();
        presenting.BackBufferWidth = side + frame % 8 * 8;
        CHECK(device->Reset(&presenting));
        device->BeginScene();
        bindUsual();
        clear();
        draw(tile(0, hue(frame)), texture);
    };
});

} // namespace
} // namespace scenes
