// Which counters can share a replay. The server and the players reckon alike. Any thread.
#pragma once

#include "protocol/data/frame_data.h"

#include <map>
#include <set>

namespace stillframe::protocol {

// Divides the chosen positions among the fewest replays that the counters' limits allow.
inline std::vector<std::vector<std::uint32_t>>
planPasses(const std::vector<Counter>& counters, const std::vector<std::uint32_t>& chosen) {
    using Key = std::pair<std::uint32_t, std::uint32_t>;
    std::map<Key, std::uint32_t> taken;                // by pass and group
    std::map<Key, std::vector<std::uint32_t>> replays; // by pass and turn
    for (const std::uint32_t position : std::set(chosen.begin(), chosen.end())) {
        const Counter& counter = counters.at(position);
        const std::uint32_t earlier = taken[{counter.pass, counter.group}]++;
        replays[{counter.pass, earlier / std::max(counter.groupLimit, 1U)}].push_back(position);
    }
    std::vector<std::vector<std::uint32_t>> passes;
    passes.reserve(replays.size());
    for (auto& [key, positions] : replays)
        passes.push_back(std::move(positions));
    return passes;
}

} // namespace stillframe::protocol
