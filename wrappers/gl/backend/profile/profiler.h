// Counters for each draw, measured over as many replays as they need. The player's thread.
#pragma once

#include "protocol/link/player_messages.h"
#include "wrappers/gl/backend/profile/counter_source.h"
#include "wrappers/gl/backend/profile/timer_check.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

class Profiler {
public:
    explicit Profiler(Replayer& replayer);

    const protocol::CounterSet& counters() const { return m_counters; }
    protocol::CounterTable profile(const protocol::Profile& request);
    // Checked when first needed.
    const TimerVerdict& timer();

private:
    using Positions = std::vector<std::uint32_t>;
    using Column = std::vector<std::optional<double>>; // by draw
    using Columns = std::map<std::uint32_t, Column>;   // by the counter's position
    struct Origin {
        std::shared_ptr<CounterSource> source;
        std::size_t counter;
    };

    void addSource(const std::shared_ptr<CounterSource>& source, std::set<std::string>& names);
    void count(const protocol::Profile& range, const Positions& pass, Columns& columns);
    bool countTogether(const protocol::Profile& range, const Positions& pass, Columns& columns);
    void timeDrawsByTimer(const protocol::Profile& request, protocol::CounterTable& table);
    void takeTimes(const protocol::Profile& request, protocol::CounterTable& table);

    Replayer& m_replayer;
    protocol::CounterSet m_counters;
    std::vector<Origin> m_origins; // of each counter
    std::optional<TimerVerdict> m_timer;
};

} // namespace stillframe::gl
