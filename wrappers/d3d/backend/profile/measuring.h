// What the core's profiler asks of Direct3D.
#pragma once

#include "player/backend.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

std::vector<protocol::DrawBindings> listBindings(Replayer& replayer);

std::vector<protocol::Counter> listCounters(Replayer& replayer);
// By their positions in that list.
std::vector<player::CounterColumn> countDraws(Replayer& replayer, std::uint32_t first,
                                              std::uint32_t last,
                                              const std::vector<std::uint32_t>& counters);
// Its work is the frame's first draw, repeated. Empty if there is none, or no timer.
player::TimerTest makeTimerTest(Replayer& replayer);

} // namespace stillframe::d3d
