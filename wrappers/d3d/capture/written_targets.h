// Digests of what the frame has drawn, for a replay to be checked against. No reference is held
// between calls, so each target is read while it is still bound. Used under its recording's lock.
#pragma once

#include "wrappers/d3d/capture/live_call.h"
#include "wrappers/d3d/state/targets.h"

namespace stillframe::d3d {

class WrittenTargets {
public:
    // Before each call that is replayed, or that presents.
    void foresee(const LiveCall& call, const CallWriter& out);
    // Those that are bound to the device or the context.
    void readDrawn(IUnknown* device, const CallWriter& out);
    void read(const std::vector<RenderTarget>& targets, const CallWriter& out);

private:
    void readDispatched(IUnknown* device, const CallWriter& out);
    void readStreamed(IUnknown* device, const CallWriter& out);
    void read(const RenderTarget& target, const CallWriter& out);

    bool m_drew = false;
    bool m_dispatched = false;
    bool m_streamed = false;
    std::map<std::pair<Ref, std::uint32_t>, int> m_readings;
};

} // namespace stillframe::d3d
