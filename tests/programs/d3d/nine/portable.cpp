// The scenes of harness/portable_scenes.h.
#include "tests/programs/d3d/nine/device.h"
#include "tests/programs/harness/portable_scenes.h"

#include <cstring>

namespace scenes {
namespace {

using portable::Step;

Frame drawingOf(const Step& step) {
    const std::vector<portable::Vertex> vertices = step.vertices();
    const std::vector<std::uint16_t> indices = step.indices();
    IDirect3DIndexBuffer9* indexBuffer = nullptr;
    void* memory = nullptr;
    CHECK(device->CreateIndexBuffer(UINT(indices.size() * 2), 0, D3DFMT_INDEX16, D3DPOOL_MANAGED,
                                    &indexBuffer, nullptr));
    CHECK(indexBuffer->Lock(0, 0, &memory, 0));
    std::memcpy(memory, indices.data(), indices.size() * 2);
    indexBuffer->Unlock();
    return [=, corners = makeVertices(vertices.data(), UINT(vertices.size() * sizeof vertices[0])),
            lifts = makeVertices(step.lifts.data(), UINT(step.lifts.size() * 4))](int) {
        device->SetIndices(indexBuffer);
        device->SetStreamSource(0, corners, 0, step.stride);
        device->SetStreamSource(1, lifts, 0, 4);
        device->SetStreamSourceFreq(0, D3DSTREAMSOURCE_INDEXEDDATA | UINT(step.lifts.size()));
        device->SetVertexShaderConstantF(0, step.tint.data(), 1);
        CHECK(device->DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, UINT(vertices.size()), 0,
                                           UINT(step.quads.size() * 2)));
    };
}

void bindPortable() {
    const char* vertexSource = R"(
        float4 tint;
        void main(float4 corner : POSITION, float4 shade : COLOR, float4 lift : TEXCOORD,
                  out float4 position : POSITION, out float4 color : TEXCOORD) {
            position = corner + lift.yyxy;
            color = shade * tint;
        })";
    const char* pixelSource = "ps_2_0\n def c0, -0.001, 0, 0, 0\n dcl t0\n add r0, t0.w, c0.x\n"
                              "texkill r0\n mov oC0, t0\n";
    const D3DVERTEXELEMENT9 elements[] = {{0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0},
                                          {0, 12, D3DDECLTYPE_UBYTE4N, 0, D3DDECLUSAGE_COLOR, 0},
                                          {1, 0, D3DDECLTYPE_FLOAT1, 0, D3DDECLUSAGE_TEXCOORD, 0},
                                          D3DDECL_END()};
    IDirect3DVertexShader9* vertices = nullptr;
    IDirect3DPixelShader9* pixels = nullptr;
    IDirect3DVertexDeclaration9* declaration = nullptr;
    CHECK(device->CreateVertexShader(compile(vertexSource, "vs_2_0").data(), &vertices));
    CHECK(device->CreatePixelShader(compile(pixelSource, "asm").data(), &pixels));
    CHECK(device->CreateVertexDeclaration(elements, &declaration));
    const RECT corner{16, 16, 24, 24};
    device->SetVertexShader(vertices);
    device->SetPixelShader(pixels);
    device->SetVertexDeclaration(declaration);
    device->SetStreamSourceFreq(1, D3DSTREAMSOURCE_INSTANCEDATA | 1);
    device->SetScissorRect(&corner);
    device->SetRenderState(D3DRS_STENCILFUNC, D3DCMP_EQUAL);
    device->SetRenderState(D3DRS_STENCILREF, 1);
    device->SetRenderState(D3DRS_DESTBLEND, D3DBLEND_ONE);
}

const Scene portableScene("portable", 0, []() -> Frame {
    bindPortable();
    std::vector<std::pair<Step, Frame>> steps;
    for (const Step& step : portable::stepsOf(hasOption))
        steps.emplace_back(step, step.kind == Step::Draw ? drawingOf(step) : Frame());
    return [=](int frame) {
        for (const auto& [step, drawing] : steps) {
            device->SetRenderState(D3DRS_SCISSORTESTENABLE, step.scissored);
            device->SetRenderState(D3DRS_STENCILENABLE, step.stencilled);
            device->SetRenderState(D3DRS_ALPHABLENDENABLE, step.adds);
            device->SetRenderState(D3DRS_COLORWRITEENABLE, step.masked ? 0 : 15);
            device->SetRenderState(D3DRS_ZWRITEENABLE, !step.masked);
            const DWORD cleared = step.kind == Step::ClearColor
                                      ? D3DCLEAR_TARGET
                                      : D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL;
            if (drawing)
                drawing(frame);
            else
                device->Clear(0, nullptr, cleared, 0xff000000, 1, 0);
        }
    };
});

} // namespace
} // namespace scenes
