// What each draw costs.
#pragma once

#include "protocol/link/profile_messages.h"
#include "wrappers/d3d/backend/profile/meter.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

class Profiler {
public:
    explicit Profiler(Replayer& replayer);

    const protocol::CounterSet& counters() const { return m_counters; }
    protocol::CounterTable profile(const protocol::Profile& request);
    protocol::Bounds bounds(const protocol::GetBounds& request);

private:
    struct Timing {
        bool byTimer = false;
        std::string reason;
        const char* method() const { return byTimer ? "TimerQuery" : "WallClock"; }
    };

    const Timing& timing();
    Timing checkTimer();
    std::optional<double> time(std::uint32_t draw, const Work& work);
    void timeDrawsByTimer(const protocol::Profile& request, protocol::CounterTable& table);
    void takeTimes(const protocol::Profile& request, protocol::CounterTable& table);
    // By position; GPUTime is left empty.
    std::vector<std::optional<double>> count(std::uint32_t draw);

    Replayer& m_replayer;
    protocol::CounterSet m_counters;
    std::optional<Timing> m_timing;
};

} // namespace stillframe::d3d
