#include "wrappers/d3d/capture/list_targets.h"

#include <algorithm>
#include <d3d11.h>

namespace stillframe::d3d {
namespace {

void bindSlots(std::map<std::size_t, IUnknown*>& slots, Word first, Word count, Word objects) {
    for (UINT at = 0; at < UINT(count); ++at)
        slots[UINT(first) + at] = objects != 0 ? fromWord<IUnknown**>(objects)[at] : nullptr;
}

} // namespace

void ListTargets::follow(const Method& method, const Word* arguments) {
    const std::string_view name = method.shortName();
    if (name == "ClearState") {
        m_drawn = m_streamed = m_dispatched = {};
    } else if (name.starts_with("OMSetRenderTargets") &&
               UINT(arguments[1]) != D3D11_KEEP_RENDER_TARGETS_AND_DEPTH_STENCIL) {
        m_drawn = {{D3D11_SIMULTANEOUS_RENDER_TARGET_COUNT, fromWord<IUnknown*>(arguments[3])}};
        bindSlots(m_drawn, 0, arguments[1], arguments[2]);
    } else if (name == "SOSetTargets") {
        m_streamed.clear();
        bindSlots(m_streamed, 0, arguments[1], arguments[2]);
    } else if (name == "CSSetUnorderedAccessViews") {
        bindSlots(m_dispatched, arguments[1], arguments[2], arguments[3]);
    } else if (method.action == Action::Draw) {
        add(m_drawn);
        add(m_streamed);
    } else if (method.action == Action::Dispatch) {
        add(m_dispatched);
    } else if (method.action == Action::Clear || method.action == Action::Blit) {
        const RenderTargets targets = targetsOf(method, arguments);
        add(targets.shown());
    }
}

void ListTargets::add(const RenderTarget& target) {
    const auto same = [&](const RenderTarget& one) { return one.isSameAs(target); };
    if (target.resource && std::ranges::none_of(m_written, same))
        m_written.push_back(target);
}

void ListTargets::add(const Slots& slots) {
    for (const auto& [slot, object] : slots)
        add(targetOf(object));
}

} // namespace stillframe::d3d
