// Reads what the user wants measured, for the routes and the command line alike. Any thread.
#pragma once

#include "protocol/data/frame_data.h"
#include "server/support/value.h"

namespace stillframe::server::analysis {

using Positions = std::vector<std::uint32_t>;

// Fewer runs of a time would show no spread worth the name.
constexpr std::uint32_t fewestRepeats = 3;
constexpr std::uint32_t mostRepeats = 1000;

Positions allCounters(const std::vector<protocol::Counter>& counters);
// All, unless those need many replays, as the thousands of some drivers do; then the portable ones.
Positions defaultCounters(const std::vector<protocol::Counter>& counters);
// From a list of names, positions, All and Portable: in its order, and each only once.
Positions chooseCounters(const std::vector<protocol::Counter>& counters, const Value& list);

} // namespace stillframe::server::analysis
