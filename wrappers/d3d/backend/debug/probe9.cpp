#include "wrappers/d3d/backend/debug/probe.h"

#include <d3d9.h>

namespace stillframe::d3d {
namespace {

constexpr D3DRENDERSTATETYPE colorMasks[] = {D3DRS_COLORWRITEENABLE, D3DRS_COLORWRITEENABLE1,
                                             D3DRS_COLORWRITEENABLE2, D3DRS_COLORWRITEENABLE3};

// A vertex shader of model 3 needs a pixel shader of the same.
IDirect3DPixelShader9* whiteShader9(IDirect3DDevice9* device) {
    Com<IDirect3DVertexShader9> vertices;
    UINT size = 0;
    if (device->GetVertexShader(vertices.put()); vertices)
        vertices->GetFunction(nullptr, &size);
    std::vector<DWORD> tokens(size / 4 + 1);
    if (vertices)
        vertices->GetFunction(tokens.data(), &size);
    const DWORD model = D3DSHADER_VERSION_MAJOR(tokens[0]) == 3 ? 3 : 2;
    constexpr DWORD one = 0x3f800000;
    const DWORD code[] = {D3DPS_VERSION(model, 0),
                          0x05000051,
                          0xa00f0000,
                          one,
                          one,
                          one,
                          one, // def c0, 1, 1, 1, 1
                          0x02000001,
                          0x800f0800,
                          0xa0e40000, // mov oC0, c0
                          D3DSIO_END};
    static std::map<std::pair<IUnknown*, DWORD>, Com<IDirect3DPixelShader9>> made;
    Com<IDirect3DPixelShader9>& shader = made[{device, model}];
    if (!shader && FAILED(device->CreatePixelShader(code, shader.put())))
        throw std::runtime_error("the driver has no pixel shaders. Open the capture on another.");
    return shader;
}

std::map<D3DRENDERSTATETYPE, DWORD> changedStates(const Probe& probe) {
    std::map<D3DRENDERSTATETYPE, DWORD> states;
    for (const auto& [step, state] :
         {std::pair(Step::Scissor, D3DRS_SCISSORTESTENABLE), std::pair(Step::Depth, D3DRS_ZENABLE),
          std::pair(Step::Alpha, D3DRS_ALPHATESTENABLE), std::pair(Step::Shader, D3DRS_FOGENABLE),
          std::pair(Step::Stencil, D3DRS_STENCILENABLE)})
        if (!probe.keeps(step))
            states[state] = FALSE;
    if (!probe.keeps(Step::Cull))
        states[D3DRS_CULLMODE] = D3DCULL_NONE;
    if (probe.wireframe)
        states[D3DRS_FILLMODE] = D3DFILL_WIREFRAME;
    if (probe.pixel)
        states[D3DRS_SCISSORTESTENABLE] = TRUE;
    if (!probe.writes)
        states[D3DRS_ZWRITEENABLE] = states[D3DRS_STENCILWRITEMASK] = 0;
    if (!probe.writes || !probe.canvases.empty())
        for (const D3DRENDERSTATETYPE mask : colorMasks)
            states[mask] = probe.canvases.empty() ? 0 : 15;
    if (!probe.canvases.empty())
        states.insert({{D3DRS_ALPHABLENDENABLE, probe.counts},
                       {D3DRS_SEPARATEALPHABLENDENABLE, FALSE},
                       {D3DRS_SRGBWRITEENABLE, FALSE},
                       {D3DRS_BLENDOP, D3DBLENDOP_ADD},
                       {D3DRS_SRCBLEND, D3DBLEND_ZERO},
                       {D3DRS_DESTBLEND, D3DBLEND_BLENDFACTOR},
                       {D3DRS_BLENDFACTOR, 0x80808080}});
    return states;
}

} // namespace

void probe9(IUnknown* any, const Probe& probe, const Work& draw) {
    const auto device = as<IDirect3DDevice9>(any);
    std::array<Com<IDirect3DSurface9>, 4> targets;
    Com<IDirect3DSurface9> depth;
    Com<IDirect3DPixelShader9> shader;
    D3DVIEWPORT9 viewport{};
    RECT scissor{};
    device->GetDepthStencilSurface(depth.put());
    device->GetPixelShader(shader.put());
    device->GetViewport(&viewport);
    device->GetScissorRect(&scissor);
    // Each state trades places with its old value.
    std::map<D3DRENDERSTATETYPE, DWORD> states = changedStates(probe);
    const auto swapStates = [&] {
        for (auto& [state, value] : states) {
            DWORD old = 0;
            device->GetRenderState(state, &old);
            device->SetRenderState(state, std::exchange(value, old));
        }
    };

    swapStates();
    for (DWORD slot = 0; slot < targets.size() && !probe.canvases.empty(); ++slot) {
        device->GetRenderTarget(slot, targets[slot].put());
        device->SetRenderTarget(slot, as<IDirect3DSurface9>(slot < probe.canvases.size()
                                                                ? probe.canvases[slot].get()
                                                                : nullptr));
    }
    if (!probe.keeps(Step::Depth) && !probe.keeps(Step::Stencil))
        device->SetDepthStencilSurface(nullptr);
    if (!probe.keeps(Step::Shader))
        device->SetPixelShader(whiteShader9(device));
    const POINT at = probe.pixel.value_or(POINT{});
    const RECT one{at.x, at.y, at.x + 1, at.y + 1};
    device->SetViewport(&viewport);
    device->SetScissorRect(probe.pixel ? &one : &scissor);

    draw();

    swapStates();
    for (DWORD slot = 0; slot < targets.size() && !probe.canvases.empty(); ++slot)
        device->SetRenderTarget(slot, targets[slot]);
    device->SetDepthStencilSurface(depth);
    device->SetPixelShader(shader);
    device->SetViewport(&viewport);
    device->SetScissorRect(&scissor);
}

Com<IUnknown> makeCanvas9(IUnknown* any, const Shape& shape) {
    const auto device = as<IDirect3DDevice9>(any);
    Com<IDirect3DSurface9> canvas;
    if (SUCCEEDED(
            device->CreateRenderTarget(shape.width, shape.height, D3DFMT_A32B32G32R32F,
                                       D3DMULTISAMPLE_TYPE(shape.samples > 1 ? shape.samples : 0),
                                       0, FALSE, canvas.put(), nullptr)))
        device->ColorFill(canvas, nullptr, 0xffffffff);
    return Com<IUnknown>(canvas);
}

} // namespace stillframe::d3d
