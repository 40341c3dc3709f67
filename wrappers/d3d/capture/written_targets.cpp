#include "wrappers/d3d/capture/written_targets.h"

#include "wrappers/d3d/capture/tracking/objects.h"
#include "wrappers/d3d/state/digests.h"
#include "wrappers/inject/clock.h"

namespace stillframe::d3d {
namespace {

// Of one image. A frame may go back and forth between two for thousands of passes.
constexpr int mostReadings = 8;

bool unbindsTargets(std::string_view name) {
    return name.starts_with("OMSetRenderTargets") || name == "SetRenderTarget" ||
           name == "SetDepthStencilSurface";
}

} // namespace

void WrittenTargets::foresee(const LiveCall& call, const CallWriter& out) {
    const std::string_view name = call.method.shortName();
    if (name == "ClearState" || call.method.action == Action::Execute || unbindsTargets(name))
        readDrawn(call.self(), out);
    if (name == "CSSetUnorderedAccessViews")
        readDispatched(call.self(), out);
    if (name == "SOSetTargets")
        readStreamed(call.self(), out);
    m_drew |= call.method.action == Action::Draw;
    m_streamed |= call.method.action == Action::Draw;
    m_dispatched |= call.method.action == Action::Dispatch;
}

void WrittenTargets::readDrawn(IUnknown* device, const CallWriter& out) {
    readDispatched(device, out);
    readStreamed(device, out);
    if (device == nullptr || !std::exchange(m_drew, false))
        return;
    const RenderTargets targets = boundTargets(device);
    read(targets.colors, out);
    read(targets.depth, out);
}

void WrittenTargets::readDispatched(IUnknown* device, const CallWriter& out) {
    if (device != nullptr && std::exchange(m_dispatched, false))
        read(computeTargets(device), out);
}

void WrittenTargets::readStreamed(IUnknown* device, const CallWriter& out) {
    if (device != nullptr && std::exchange(m_streamed, false))
        read(streamTargets(device), out);
}

void WrittenTargets::read(const std::vector<RenderTarget>& targets, const CallWriter& out) {
    for (const RenderTarget& target : targets)
        read(target, out);
}

void WrittenTargets::read(const RenderTarget& target, const CallWriter& out) {
    // A present leaves a back buffer undefined, and what it shows is compared anyway.
    if (!target.resource || isBackBuffer(target.resource) ||
        ++m_readings[{nameOf(target.resource), target.subresource}] > mostReadings)
        return;
    const inject::ClockFreeze freeze;
    if (const std::optional<std::uint32_t> digest = digestOf(target))
        out.add(Id::Stillframe_Digest, nullptr, static_cast<IUnknown*>(target.resource),
                target.subresource, target.slice,
                target.format != nullptr ? target.format->value : 0, *digest);
}

} // namespace stillframe::d3d
