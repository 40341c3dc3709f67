// The scenes of harness/portable_scenes.h.
#include "tests/programs/d3d/modern/bytecode.h"
#include "tests/programs/d3d/modern/device.h"
#include "tests/programs/harness/portable_scenes.h"

namespace scenes {
namespace {

using portable::Step;

Frame stateOf(const Step& step) {
    const auto keep = D(STENCIL_OP_KEEP);
    const D(DEPTH_STENCILOP_DESC) equal{keep, keep, keep, D(COMPARISON_EQUAL)};
    const D(DEPTH_STENCIL_DESC) testing{TRUE,
                                        D(DEPTH_WRITE_MASK)(!step.masked),
                                        D(COMPARISON_LESS),
                                        step.stencilled,
                                        255,
                                        255,
                                        equal,
                                        equal};
    const D(RASTERIZER_DESC)
        cutting{D(FILL_SOLID), D(CULL_BACK), FALSE, 0, 0, 0, TRUE, step.scissored};
    I(DepthStencilState)* tests = nullptr;
    I(RasterizerState)* rasterizer = nullptr;
    CHECK(device->CreateDepthStencilState(&testing, &tests));
    CHECK(device->CreateRasterizerState(&cutting, &rasterizer));
    return [=, blending = makeBlending(D(BLEND_ONE), step.adds ? D(BLEND_ONE) : D(BLEND_ZERO),
                                       step.masked ? 0 : 15)](int) {
        context->OMSetDepthStencilState(tests, 1);
        context->OMSetBlendState(blending, white.data(), ~0U);
        context->RSSetState(rasterizer);
    };
}

Frame drawingOf(const Step& step) {
    if (step.kind == Step::ClearColor)
        return [](int) { context->ClearRenderTargetView(window, black.data()); };
    if (step.kind == Step::ClearDepth)
        return [](int) {
            context->ClearDepthStencilView(depthView, D(CLEAR_DEPTH) | D(CLEAR_STENCIL), 1, 0);
        };
    const auto bufferOf = [](const auto& items, UINT bind) {
        return makeBuffer(UINT(items.size() * sizeof items[0]), bind, items.data());
    };
    const std::array streams{bufferOf(step.vertices(), D(BIND_VERTEX_BUFFER)),
                             bufferOf(step.lifts, D(BIND_VERTEX_BUFFER))};
    return [=, setState = stateOf(step),
            indices = bufferOf(step.indices(), D(BIND_INDEX_BUFFER))](int frame) {
        const UINT strides[] = {step.stride, 4};
        const UINT offsets[] = {0, 0};
        setState(frame);
        write(constants, D(MAP_WRITE_DISCARD), 0, step.tint.data(), sizeof step.tint);
        context->IASetVertexBuffers(0, 2, streams.data(), strides, offsets);
        context->IASetIndexBuffer(indices, DXGI_FORMAT_R16_UINT, 0);
        context->DrawIndexedInstanced(UINT(step.quads.size() * 6), UINT(step.lifts.size()), 0, 0,
                                      0);
    };
}

void bindPortable() {
    const Tokens vertexTokens = compile(R"(
        cbuffer Tinting : register(b0) { float4 tint; };
        void main(float4 corner : POSITION, float4 shade : COLOR, float4 lift : TEXCOORD,
                  out float4 position : SV_Position, out float4 color : COLOR) {
            position = corner + lift.yyxy;
            color = shade * tint;
        })",
                                        "vs_4_0");
    const Tokens pixelTokens = discardingCode();
    const D(INPUT_ELEMENT_DESC)
        elements[] = {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT},
                      {"COLOR", 0, rgba, 0, 12},
                      {"TEXCOORD", 0, DXGI_FORMAT_R32_FLOAT, 1, 0, D(INPUT_PER_INSTANCE_DATA), 1}};
    const SIZE_T size = vertexTokens.size() * 4;
    CHECK(device->CreateInputLayout(elements, 3, vertexTokens.data(), size, &layout));
    CHECK(device->CreateVertexShader(vertexTokens.data(), size, NO_LINKAGE & vertexShader));
    CHECK(device->CreatePixelShader(pixelTokens.data(), pixelTokens.size() * 4,
                                    NO_LINKAGE & pixelShader));
    const RECT corner{16, 16, 24, 24};
    bindUsual();
    context->IASetPrimitiveTopology(D(PRIMITIVE_TOPOLOGY_TRIANGLELIST));
    context->RSSetScissorRects(1, &corner);
    context->OMSetRenderTargets(1, &window, depthView);
}

const Scene portableScene("portable", 0, []() -> Frame {
    bindPortable();
    std::vector<Frame> steps;
    for (const Step& step : portable::stepsOf(hasOption))
        steps.push_back(drawingOf(step));
    return [=](int frame) {
        for (const Frame& step : steps)
            step(frame);
    };
});

} // namespace
} // namespace scenes
