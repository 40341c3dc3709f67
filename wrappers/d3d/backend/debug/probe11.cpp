#include "wrappers/d3d/backend/debug/probe.h"
#include "wrappers/d3d/backend/inspect/shader_code.h"
#include "wrappers/d3d/state/state11.h"

namespace stillframe::d3d {
namespace {

ID3D11PixelShader* whiteShader11(ID3D11Device* device) {
    static std::map<IUnknown*, Com<ID3D11PixelShader>> made;
    Com<ID3D11PixelShader>& shader = made[device];
    if (!shader) {
        const Bytes code =
            compileShader("float4 main() : SV_Target { return float4(1, 1, 1, 1); }", "ps_4_0");
        device->CreatePixelShader(code.data(), code.size(), nullptr, shader.put());
    }
    return shader;
}

Com<ID3D11RasterizerState> rasterizerFor(ID3D11Device* device, const State11& state,
                                         const Probe& probe) {
    D3D11_RASTERIZER_DESC desc = state.rasterizerDesc();
    desc.CullMode = probe.keeps(Step::Cull) ? desc.CullMode : D3D11_CULL_NONE;
    desc.FillMode = probe.wireframe ? D3D11_FILL_WIREFRAME : desc.FillMode;
    desc.ScissorEnable = probe.pixel || (probe.keeps(Step::Scissor) && desc.ScissorEnable);
    Com<ID3D11RasterizerState> made;
    device->CreateRasterizerState(&desc, made.put());
    return made;
}

Com<ID3D11DepthStencilState> testsFor(ID3D11Device* device, const State11& state,
                                      const Probe& probe) {
    D3D11_DEPTH_STENCIL_DESC desc = state.depthStencilDesc();
    desc.DepthEnable = desc.DepthEnable && probe.keeps(Step::Depth);
    desc.StencilEnable = desc.StencilEnable && probe.keeps(Step::Stencil);
    if (!probe.writes) {
        desc.DepthWriteMask = D3D11_DEPTH_WRITE_MASK_ZERO;
        desc.StencilWriteMask = 0;
    }
    Com<ID3D11DepthStencilState> made;
    device->CreateDepthStencilState(&desc, made.put());
    return made;
}

Com<ID3D11BlendState> blendFor(ID3D11Device* device, const State11& state, const Probe& probe) {
    D3D11_BLEND_DESC desc{probe.keeps(Step::Alpha) && state.blendDesc().AlphaToCoverageEnable};
    desc.RenderTarget[0] = {probe.counts,
                            D3D11_BLEND_ZERO,
                            D3D11_BLEND_BLEND_FACTOR,
                            D3D11_BLEND_OP_ADD,
                            D3D11_BLEND_ZERO,
                            D3D11_BLEND_BLEND_FACTOR,
                            D3D11_BLEND_OP_ADD,
                            UINT8(probe.canvases.empty() ? 0 : D3D11_COLOR_WRITE_ENABLE_ALL)};
    Com<ID3D11BlendState> made;
    device->CreateBlendState(&desc, made.put());
    return made;
}

} // namespace

void probe11(ID3D11DeviceContext* context, const Probe& probe, const Work& draw) {
    Com<ID3D11Device> device;
    context->GetDevice(device.put());
    const State11 state(context);
    Com<ID3D11PixelShader> shader;
    context->PSGetShader(shader.put(), nullptr, nullptr);

    context->RSSetState(rasterizerFor(device, state, probe));
    context->OMSetDepthStencilState(testsFor(device, state, probe), state.stencilReference);
    const float fading[] = {Probe::fading, Probe::fading, Probe::fading, Probe::fading};
    if (!probe.writes || !probe.canvases.empty())
        context->OMSetBlendState(blendFor(device, state, probe), fading,
                                 probe.keeps(Step::Alpha) ? state.sampleMask : UINT(-1));
    if (!probe.keeps(Step::Shader) || (!shader && probe.counts))
        context->PSSetShader(whiteShader11(device), nullptr, 0);
    if (const std::optional<POINT> at = probe.pixel) {
        const std::vector<RECT> each(std::max<std::size_t>(state.viewports.size(), 1),
                                     {at->x, at->y, at->x + 1, at->y + 1});
        context->RSSetScissorRects(UINT(each.size()), each.data());
    }
    std::vector<ID3D11RenderTargetView*> canvases;
    canvases.reserve(probe.canvases.size());
    for (const Com<IUnknown>& canvas : probe.canvases)
        canvases.push_back(as<ID3D11RenderTargetView>(canvas));
    const bool tested = probe.keeps(Step::Depth) || probe.keeps(Step::Stencil);
    if (!canvases.empty())
        context->OMSetRenderTargets(UINT(canvases.size()), canvases.data(),
                                    tested ? state.depthTarget.get() : nullptr);

    draw();

    if (!canvases.empty())
        context->OMSetRenderTargets(usedSlots(state.targets), state.targets[0].address(),
                                    state.depthTarget);
    context->RSSetScissorRects(UINT(state.scissors.size()), state.scissors.data());
    context->PSSetShader(shader, nullptr, 0);
    context->OMSetBlendState(state.blend, state.blendFactor.data(), state.sampleMask);
    context->OMSetDepthStencilState(state.depthStencil, state.stencilReference);
    context->RSSetState(state.rasterizer);
}

Com<IUnknown> makeCanvas11(ID3D11DeviceContext* context, const Shape& shape) {
    Com<ID3D11Device> device;
    context->GetDevice(device.put());
    const D3D11_TEXTURE2D_DESC desc{shape.width,
                                    shape.height,
                                    1,
                                    1,
                                    DXGI_FORMAT_R32G32B32A32_FLOAT,
                                    {shape.samples, 0},
                                    D3D11_USAGE_DEFAULT,
                                    D3D11_BIND_RENDER_TARGET};
    constexpr float white[] = {1, 1, 1, 1};
    Com<ID3D11Texture2D> texture;
    Com<ID3D11RenderTargetView> view;
    if (SUCCEEDED(device->CreateTexture2D(&desc, nullptr, texture.put())) &&
        SUCCEEDED(device->CreateRenderTargetView(texture, nullptr, view.put())))
        context->ClearRenderTargetView(view, white);
    return Com<IUnknown>(view);
}

} // namespace stillframe::d3d
