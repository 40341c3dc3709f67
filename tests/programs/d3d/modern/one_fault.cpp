#include "tests/programs/d3d/one_fault.h"

#include "tests/programs/d3d/modern/device.h"

namespace scenes {
namespace {

void clearSteadyScene() {
    bindUsual();
    context->ClearRenderTargetView(window, black.data());
    context->ClearDepthStencilView(depthView, D(CLEAR_DEPTH), 1, 0);
}

void makeSpareShader() {
    I(VertexShader)* spare = nullptr;
    CHECK(device->CreateVertexShader(vertexCode.data(), vertexCode.size() * 4, NO_LINKAGE & spare));
    spare->Release();
}

const Scene oneFault("one_fault", 0, [] {
    return steadyScene(
        {clearSteadyScene,
         [](float x, float y, std::array<float, 3> color) {
             drawQuad({x, y, x + 16, y + 16}, {color[0], color[1], color[2], 1});
         },
         makeSpareShader,
         [] { context->ClearRenderTargetView(window, reinterpret_cast<const float*>(16)); }});
});

} // namespace
} // namespace scenes
