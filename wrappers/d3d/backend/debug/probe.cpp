#include "wrappers/d3d/backend/debug/probe.h"

#include "player/player_loop.h"
#include "wrappers/d3d/state/state11.h"

#include <d3d9.h>

#include <algorithm>

namespace stillframe::d3d {

void runProbe(Replayer& replayer, std::uint32_t draw, const Probe& probe, const Measure& measure) {
    replayer.seekBefore(draw);
    IUnknown* device = replayer.deviceOf(draw);
    if (probe.writes || writesBeyondTargets(device))
        replayer.invalidate();
    const Work work = [&] {
        measure([&] { replayer.executor().run(replayer.file().draw(draw)); });
    };
    try {
        if (const auto context = contextOf(device))
            probe11(context, probe, work);
        else
            probe9(device, probe, work);
    } catch (...) {
        replayer.invalidate();
        throw;
    }
}

std::uint64_t countProbe(Replayer& replayer, std::uint32_t draw, const Probe& probe) {
    std::optional<std::uint64_t> samples;
    runProbe(replayer, draw, probe,
             [&](const Work& work) { samples = countSamples(replayer.deviceOf(draw), work); });
    if (!samples)
        throw std::runtime_error("the driver cannot count samples. Open the capture on another.");
    return *samples;
}

Com<IUnknown> makeCanvas(IUnknown* device, const RenderTarget& like, bool withItsSamples) {
    Shape shape = openResource(like.resource)->shape();
    shape.width = shape.atMip(shape.width, like.subresource);
    shape.height = shape.atMip(shape.height, like.subresource);
    shape.samples = withItsSamples ? shape.samples : 1;
    const auto context = contextOf(device);
    Com<IUnknown> canvas = context ? makeCanvas11(context, shape) : makeCanvas9(device, shape);
    if (!canvas)
        throw std::runtime_error("the driver cannot make a target of floats for that question. "
                                 "Open the capture on another driver.");
    return canvas;
}

std::optional<RECT> scissorOf(IUnknown* device) {
    RECT rectangle{};
    if (const auto context = contextOf(device)) {
        const State11 state(context);
        if (!state.rasterizerDesc().ScissorEnable)
            return std::nullopt;
        return state.scissors.empty() ? rectangle : state.scissors[0];
    }
    const auto nine = as<IDirect3DDevice9>(device);
    DWORD enabled = FALSE;
    nine->GetRenderState(D3DRS_SCISSORTESTENABLE, &enabled);
    nine->GetScissorRect(&rectangle);
    return enabled != 0 ? std::optional(rectangle) : std::nullopt;
}

// All rectangles of Direct3D are laid out alike.
std::vector<RECT> filledAreas(const Call& call, IUnknown* device) {
    const std::size_t argument = call.id() == Id::IDirect3DDevice9_StretchRect    ? 4
                                 : call.id() == Id::ID3D11DeviceContext_ClearView ? 3
                                 : families()[call.method->family].isNine()       ? 2
                                                                                  : 0;
    const std::span<RECT> given = argument != 0 ? call.items<RECT>(argument) : std::span<RECT>();
    std::vector<RECT> areas{{0, 0, INT32_MAX, INT32_MAX}};
    if (!given.empty())
        areas.assign(given.begin(), given.end());
    if (call.id() == Id::IDirect3DDevice9_Clear) {
        D3DVIEWPORT9 view{};
        as<IDirect3DDevice9>(device)->GetViewport(&view);
        const RECT limit{LONG(view.X), LONG(view.Y), LONG(view.X + view.Width),
                         LONG(view.Y + view.Height)};
        for (RECT& area : areas)
            IntersectRect(&area, &area, &limit);
    }
    return areas;
}

bool holds(const std::vector<RECT>& areas, POINT at) {
    return std::ranges::any_of(areas, [&](const RECT& area) { return PtInRect(&area, at); });
}

bool writesBeyondTargets(IUnknown* device) {
    const auto context = contextOf(device);
    if (!context)
        return false;
    const State11 state(context);
    return usedSlots(state.streamTargets) > 0 || usedSlots(state.pixelUnordered) > 0;
}

} // namespace stillframe::d3d
