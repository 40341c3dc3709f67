#include "wrappers/d3d/capture/written_targets.h"

#include "wrappers/common/clock.h"
#include "wrappers/d3d/tracking/objects.h"

#include <d3d11.h>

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
    const bool unbindsAll = name == "ClearState" || call.method.action == Action::Execute;
    if (unbindsAll || unbindsTargets(name))
        readDrawn(call.self(), out);
    if (unbindsAll || name == "CSSetUnorderedAccessViews")
        readDispatched(call.self(), out);
    m_drew |= call.method.action == Action::Draw;
    m_dispatched |= call.method.action == Action::Dispatch;
}

void WrittenTargets::readDrawn(IUnknown* device, const CallWriter& out) {
    readDispatched(device, out);
    if (device == nullptr || !std::exchange(m_drew, false))
        return;
    const Targets targets = boundTargets(device);
    for (const Target& target : targets.colors)
        read(target, out);
    read(targets.depth, out);
}

void WrittenTargets::readDispatched(IUnknown* context, const CallWriter& out) {
    const auto modern = m_dispatched ? contextOf(context) : Com<ID3D11DeviceContext>();
    if (!modern)
        return;
    m_dispatched = false;
    std::array<Com<ID3D11UnorderedAccessView>, D3D11_PS_CS_UAV_REGISTER_COUNT> views;
    modern->CSGetUnorderedAccessViews(0, UINT(views.size()), views[0].put());
    for (const auto& view : views)
        read(targetOf(view), out);
}

void WrittenTargets::read(const Target& target, const CallWriter& out) {
    // A present leaves a back buffer undefined, and what it shows is compared anyway.
    if (!target.resource || isBackBuffer(target.resource) ||
        ++m_readings[{nameOf(target.resource), target.subresource}] > mostReadings)
        return;
    const common::ClockFreeze freeze;
    if (const std::optional<std::uint32_t> digest = digestOf(target))
        out.add(Id::Stillframe_Digest, nullptr, static_cast<IUnknown*>(target.resource),
                target.subresource, target.slice,
                target.format != nullptr ? target.format->value : 0, *digest);
}

} // namespace stillframe::d3d
