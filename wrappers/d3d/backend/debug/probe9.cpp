#include "wrappers/d3d/backend/debug/probe.h"
#include "wrappers/d3d/backend/shaders/shader_code.h"
#include "wrappers/d3d/backend/shaders/tokens9.h"
#include "wrappers/d3d/contents/own_drawing9.h"
#include "wrappers/d3d/state/slots9.h"

namespace stillframe::d3d {
namespace {

using RenderStates = std::map<D3DRENDERSTATETYPE, DWORD>;

IDirect3DPixelShader9* whiteShader9(IDirect3DDevice9* device, Objects& objects) {
    Com<IDirect3DVertexShader9> vertices;
    device->GetVertexShader(vertices.put());
    const DWORD model = D3DSHADER_VERSION_MAJOR(storedAt<DWORD>(codeOf(objects, vertices), 0));
    static std::map<std::pair<IUnknown*, DWORD>, Com<IDirect3DPixelShader9>> made;
    Com<IDirect3DPixelShader9>& shader = made[{device, model}];
    if (!shader && FAILED(device->CreatePixelShader(dwords(whitePixelCode9(model)), shader.put())))
        throw std::runtime_error("the driver has no pixel shaders. Open the capture on another.");
    return shader;
}

void countFragments(RenderStates& states, const Probe& probe) {
    for (const auto operation :
         {D3DRS_STENCILFAIL, D3DRS_STENCILZFAIL, D3DRS_STENCILPASS, D3DRS_CCW_STENCILFAIL,
          D3DRS_CCW_STENCILZFAIL, D3DRS_CCW_STENCILPASS})
        states[operation] = D3DSTENCILOP_INCRSAT;
    if (probe.forcesDepth)
        states[D3DRS_ZENABLE] = D3DZB_TRUE;
    states[D3DRS_ZFUNC] = D3DCMP_ALWAYS;
    states[D3DRS_ZWRITEENABLE] = states[D3DRS_STENCILENABLE] = TRUE;
    states[D3DRS_STENCILMASK] = states[D3DRS_STENCILWRITEMASK] = 0xff;
    states[D3DRS_STENCILREF] = probe.onlyFragment.value_or(0);
    states[D3DRS_STENCILFUNC] = D3DCMP_EQUAL;
    states[D3DRS_TWOSIDEDSTENCILMODE] = probe.onlyFront;
    states[D3DRS_CCW_STENCILFUNC] = D3DCMP_NEVER;
}

void mixIntoCanvas(RenderStates& states, const Probe& probe) {
    // The factors of the source and of the destination, by Probe::Mix.
    constexpr D3DBLEND factors[][2] = {{D3DBLEND_ONE, D3DBLEND_ZERO},
                                       {D3DBLEND_ZERO, D3DBLEND_BLENDFACTOR},
                                       {D3DBLEND_ONE, D3DBLEND_ONE},
                                       {D3DBLEND_ZERO, D3DBLEND_SRCCOLOR2}};
    states.insert({{D3DRS_ALPHABLENDENABLE, probe.mix != Probe::Mix::Replace},
                   {D3DRS_SEPARATEALPHABLENDENABLE, FALSE},
                   {D3DRS_SRGBWRITEENABLE, FALSE},
                   {D3DRS_BLENDOP, D3DBLENDOP_ADD},
                   {D3DRS_SRCBLEND, factors[std::size_t(probe.mix)][0]},
                   {D3DRS_DESTBLEND, factors[std::size_t(probe.mix)][1]},
                   {D3DRS_BLENDFACTOR, 0x80808080}});
}

RenderStates changedStates(IDirect3DDevice9* device, const Probe& probe) {
    DWORD planes = 0;
    device->GetRenderState(D3DRS_CLIPPLANEENABLE, &planes);
    const std::tuple<Test, D3DRENDERSTATETYPE, DWORD> switches[] = {
        {Test::UserClipping, D3DRS_CLIPPLANEENABLE,
         probe.plane ? planes & ~(1U << *probe.plane) : 0},
        {Test::Culling, D3DRS_CULLMODE, D3DCULL_NONE},
        {Test::Scissor, D3DRS_SCISSORTESTENABLE, FALSE},
        {Test::Discard, D3DRS_FOGENABLE, FALSE},
        {Test::Alpha, D3DRS_ALPHATESTENABLE, FALSE},
        {Test::Coverage, D3DRS_MULTISAMPLEMASK, ~0U},
        {Test::Stencil, D3DRS_STENCILENABLE, FALSE},
        {Test::Depth, D3DRS_ZFUNC, D3DCMP_ALWAYS}};
    RenderStates states;
    for (const auto& [test, state, off] : switches)
        if (!probe.keeps(test))
            states[state] = off;
    if (probe.wireframe)
        states[D3DRS_FILLMODE] = D3DFILL_WIREFRAME;
    if (probe.pixel)
        states[D3DRS_SCISSORTESTENABLE] = TRUE;
    if (probe.onlyFragment)
        countFragments(states, probe);
    else if (!probe.writes && !probe.depthCanvas)
        states[D3DRS_ZWRITEENABLE] = states[D3DRS_STENCILWRITEMASK] = 0;
    if (!probe.writes)
        for (const D3DRENDERSTATETYPE mask : colorMasks9)
            states[mask] = probe.canvas ? probe.channels : 0;
    if (probe.canvas)
        mixIntoCanvas(states, probe);
    return states;
}

// It resets the viewport and the scissor, so the clears reach everything.
void bindCanvases9(IDirect3DDevice9* device, const Probe& probe) {
    const auto canvas = as<IDirect3DSurface9>(probe.canvas);
    const Shape shape = openResource(canvas)->shape();
    const CanvasShape spare{{int(shape.width), int(shape.height)}, 1, shape.samples};
    // The first slot cannot be empty, and the targets must be alike.
    for (DWORD slot = 0; slot < targetSlots9; ++slot) {
        const Com<IUnknown> other =
            slot < probe.output ? makeCanvas(device, spare) : Com<IUnknown>();
        device->SetRenderTarget(slot, slot == probe.output ? canvas : as<IDirect3DSurface9>(other));
    }
    if (!probe.testsOwnDepth())
        device->SetDepthStencilSurface(as<IDirect3DSurface9>(probe.depthCanvas));
    if (probe.clearsTo)
        device->ColorFill(canvas, nullptr, probe.clearsTo == 0 ? 0 : 0xffffffff);
    if (probe.depthCanvas)
        device->Clear(0, nullptr, D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, 0,
                      float(probe.stored.depth.value_or(1)), probe.stored.stencil.value_or(0));
}

} // namespace

void probe9(IUnknown* any, Objects& objects, const Probe& probe, const Work& draw) {
    const auto device = as<IDirect3DDevice9>(any);
    std::array<Com<IDirect3DSurface9>, targetSlots9> targets;
    Com<IDirect3DSurface9> depth;
    Com<IDirect3DPixelShader9> shader;
    D3DVIEWPORT9 viewport{};
    RECT scissor{};
    for (DWORD slot = 0; slot < targetSlots9; ++slot)
        device->GetRenderTarget(slot, targets[slot].put());
    device->GetDepthStencilSurface(depth.put());
    device->GetPixelShader(shader.put());
    device->GetViewport(&viewport);
    device->GetScissorRect(&scissor);
    // Each state trades places with its old value.
    RenderStates states = changedStates(device, probe);
    const auto swapStates = [&] {
        for (auto& [state, value] : states) {
            DWORD old = 0;
            device->GetRenderState(state, &old);
            device->SetRenderState(state, std::exchange(value, old));
        }
    };

    swapStates();
    if (probe.canvas)
        bindCanvases9(device, probe);
    if (!probe.keeps(Test::Discard))
        device->SetPixelShader(whiteShader9(device, objects));
    const player::Point at = probe.pixel.value_or(player::Point());
    const RECT one{at.x, at.y, at.x + 1, at.y + 1};
    device->SetViewport(&viewport);
    device->SetScissorRect(probe.pixel ? &one : &scissor);

    draw();

    swapStates();
    for (DWORD slot = 0; slot < targetSlots9 && probe.canvas; ++slot)
        device->SetRenderTarget(slot, targets[slot]);
    device->SetDepthStencilSurface(depth);
    device->SetPixelShader(shader);
    device->SetViewport(&viewport);
    device->SetScissorRect(&scissor);
}

Com<IUnknown> makeCanvas9(IUnknown* any, const CanvasShape& shape, bool forDepth) {
    const auto device = as<IDirect3DDevice9>(any);
    const auto samples = D3DMULTISAMPLE_TYPE(shape.samples > 1 ? shape.samples : 0);
    Com<IDirect3DSurface9> canvas;
    if (forDepth)
        device->CreateDepthStencilSurface(shape.size.width, shape.size.height, D3DFMT_D24S8,
                                          samples, 0, FALSE, canvas.put(), nullptr);
    else
        device->CreateRenderTarget(shape.size.width, shape.size.height, D3DFMT_A32B32G32R32F,
                                   samples, 0, FALSE, canvas.put(), nullptr);
    return Com<IUnknown>(canvas);
}

} // namespace stillframe::d3d
