// What each draw costs, measured over as many replays as that needs. The player's thread.
#pragma once

#include "player/backend.h"
#include "protocol/link/profile_messages.h"

namespace stillframe::player {

// How a reason ends if the timer is not used.
constexpr const char* byWallClock = "so each draw is timed by the wall clock between two waits for "
                                    "the GPU, which includes the driver's work on the CPU.";

// Whether the driver's timer queries tell the truth.
struct TimerVerdict {
    bool sound = false;
    std::string reason;

    const char* method() const { return sound ? "TimerQuery" : "WallClock"; }
};

TimerVerdict checkTimer(Backend& backend);

// Times one draw with parts of its work taken away.
protocol::Bounds measureBounds(Backend& backend, const TimerVerdict& timer,
                               const protocol::GetBounds& request);

class Profiler {
public:
    explicit Profiler(Backend& backend);

    const protocol::CounterSet& counters() const { return m_counters; }
    protocol::CounterTable profile(const protocol::Profile& request);
    // Checked when first needed.
    const TimerVerdict& timer() {
        return m_timer ? *m_timer : m_timer.emplace(checkTimer(m_backend));
    }

private:
    using Positions = std::vector<std::uint32_t>;
    using Columns = std::map<std::uint32_t, CounterColumn>; // by the counter's position

    void count(const protocol::Profile& range, const Positions& pass, Columns& columns);
    void timeDrawsByTimer(const protocol::Profile& request, protocol::CounterTable& table);
    void takeTimes(const protocol::Profile& request, protocol::CounterTable& table);

    Backend& m_backend;
    protocol::CounterSet m_counters;
    std::optional<TimerVerdict> m_timer;
};

} // namespace stillframe::player
