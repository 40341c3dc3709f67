// Counters for each draw, measured over as many replays as they need. The player's thread.
#pragma once

#include "protocol/player_messages.h"
#include "wrappers/gl/profile/timer_check.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

class Profiler {
public:
    explicit Profiler(Replayer& replayer);

    const protocol::CounterSet& counters() const { return m_counters; }
    protocol::CounterTable profile(const protocol::Profile& request);

private:
    using Values = std::vector<std::vector<std::optional<double>>>; // by draw, then by query

    Values runQueries(const protocol::Profile& range, const std::vector<GLenum>& targets);
    std::vector<std::optional<double>> timeOnce(const protocol::Profile& range);
    std::vector<std::optional<double>> medianTimes(const protocol::Profile& range);

    Replayer& m_replayer;
    protocol::CounterSet m_counters;
    std::vector<GLenum> m_targets; // the query of each counter
    std::optional<TimerVerdict> m_timer;
};

} // namespace stillframe::gl
