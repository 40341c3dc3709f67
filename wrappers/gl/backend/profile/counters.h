// The counters of all the driver's sources, as one list. The player's thread.
#pragma once

#include "player/backend.h"
#include "wrappers/gl/backend/profile/counter_source.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

class Counters {
public:
    explicit Counters(Replayer& replayer);

    const std::vector<protocol::Counter>& all() const { return m_all; }
    // As Backend::count.
    std::vector<player::CounterColumn> count(std::uint32_t first, std::uint32_t last,
                                             const std::vector<std::uint32_t>& pass);

private:
    struct Origin {
        std::shared_ptr<CounterSource> source;
        std::size_t counter;
    };

    void addSource(const std::shared_ptr<CounterSource>& source);

    Replayer& m_replayer;
    std::vector<protocol::Counter> m_all;
    std::vector<Origin> m_origins; // of each counter
};

} // namespace stillframe::gl
