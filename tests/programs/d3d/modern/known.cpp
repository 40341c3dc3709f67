// Scenes with known answers, and those that the benchmark runs.
#include "tests/programs/d3d/modern/device.h"

#include <d3d9.h>

#include <cstdio>

namespace scenes {
namespace {

// As in nine/known.cpp, which says what each draw is.
const Scene known("known", 0, []() -> Frame {
    I(RasterizerState)* scissored = nullptr;
    const D(RASTERIZER_DESC) cut{D(FILL_SOLID), D(CULL_BACK), FALSE, 0, 0, 0, TRUE, TRUE};
    CHECK(device->CreateRasterizerState(&cut, &scissored));
    const RECT corner{16, 16, 24, 24};
    context->RSSetScissorRects(1, &corner);
    I(DepthStencilState)* stencilled = nullptr;
    const auto keep = D(STENCIL_OP_KEEP);
    const D(DEPTH_STENCILOP_DESC) equal{keep, keep, keep, D(COMPARISON_EQUAL)};
    const D(DEPTH_STENCIL_DESC)
        tests{TRUE, D(DEPTH_WRITE_MASK_ALL), D(COMPARISON_LESS), TRUE, 255, 255, equal, equal};
    CHECK(device->CreateDepthStencilState(&tests, &stencilled));
    TextureView* four =
        viewOf(makeTexture(square(2), {0xff0000ff, 0xff00ff00, 0xffff0000, 0xffffffff}));
    context->OMSetRenderTargets(1, &window, depthView);
#if VERSION == 10
    const auto begin = [](const wchar_t* name) {
        lookUp<decltype(D3DPERF_BeginEvent)>("d3d9.dll", "D3DPERF_BeginEvent")(0, name);
    };
    const auto end = [] { lookUp<decltype(D3DPERF_EndEvent)>("d3d9.dll", "D3DPERF_EndEvent")(); };
#else
    ID3DUserDefinedAnnotation* notes = nullptr;
    CHECK(context->QueryInterface(&notes));
    const auto begin = [=](const wchar_t* name) { notes->BeginEvent(name); };
    const auto end = [=] { notes->EndEvent(); };
#endif
    return [=](int) {
        context->ClearRenderTargetView(window, black.data());
        context->ClearDepthStencilView(depthView, D(CLEAR_DEPTH) | D(CLEAR_STENCIL), 1, 0);
        begin(L"<Fates> & \u00e9");
        drawQuad({16, 16, 80, 80, 0.5}, {1, 0, 0, 1});
        drawQuad({16, 16, 80, 80, 0.75}, {0, 1, 0, 1});
        drawQuad({80, 16, 16, 80, 0.25});
        context->RSSetState(scissored);
        drawQuad({16, 16, 80, 80, 0.25});
        context->RSSetState(nullptr);
        context->OMSetDepthStencilState(stencilled, 1);
        drawQuad({16, 16, 80, 80, 0.25});
        context->OMSetDepthStencilState(nullptr, 0);
        drawQuad({32, 32, 48, 48, 0.25}, {0, hasOption("--cyan") ? 1.0F : 0.0F, 1, 1});
        end();
        drawQuad({96, 96, 128, 128}, white, four);
    };
});

// Prints what the program can see of identities and counts, and uses what is not captured.
const Scene identity("identity", 1, []() -> Frame {
    I(Texture2D)* texture = makeTexture(square(4), noise(16, 1));
    TextureView* view = viewOf(texture);
    return [=](int frame) {
        drawQuad(tile(0), hue(frame), view);
        I(Resource)* viewed = nullptr;
        I(Device)* owner = nullptr;
        I(InputLayout)* bound = nullptr;
        view->GetResource(&viewed);
        texture->GetDevice(&owner);
        context->IAGetInputLayout(&bound);
        expect(viewed == texture && owner == device && bound == layout, "the same objects");
        for (IUnknown* object : std::initializer_list<IUnknown*>{viewed, owner, bound})
            object->Release();
        for (IUnknown* object : std::initializer_list<IUnknown*>{
                 device, context, chain, window, texture, view, constants, layout, vertexShader})
            std::printf("%lu ", referencesOf(object));
        I(Buffer)* brief = makeBuffer(16, D(BIND_VERTEX_BUFFER), corners);
        bindVertices(brief);
        bindVertices(quadBuffer);
        const D(COUNTER_DESC) desc{};
        I(Counter)* counter = nullptr;
        const D(BUFFER_DESC) empty{};
        I(Buffer)* none = nullptr;
        std::printf("%lu %lx %lx\n", brief->Release(), device->CreateCounter(&desc, &counter),
                    device->CreateBuffer(&empty, nullptr, &none));
    };
});

const Scene callBound("call_bound", 0, []() -> Frame {
    return [draws = option("--draws", 5000)](int frame) {
        context->ClearRenderTargetView(window, black.data());
        place({0, 0, 2, 2}, hue(frame));
        for (int draw = 0; draw < draws; ++draw) {
            bindVertices(quadBuffer);
            context->IASetInputLayout(layout);
            context->VSSetConstantBuffers(0, 1, &constants);
            context->PSSetShaderResources(0, 1, &whiteView);
            context->PSSetSamplers(0, 1, &sampler);
            context->Draw(3, 0);
        }
    };
});

const Scene bigTextures("big_textures", 1, []() -> Frame {
    constexpr UINT size = 2048; // 16 MB
    std::vector<TextureView*> views(option("--megabytes", 256) / 16);
    for (TextureView*& view : views) {
        view = viewOf(makeTexture(square(size), noise(size * size, UINT(&view - views.data()))));
        drawQuad(tile(0), white, view);
    }
    return [=](int frame) {
        for (std::size_t at = 0; at < views.size(); ++at)
            drawQuad(tile(int(at % 16)), hue(frame), views[at]);
    };
});

} // namespace
} // namespace scenes
