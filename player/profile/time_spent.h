// Where a frame's time went in the program, by the times that the capture holds. No driver is
// needed. The player's thread.
#pragma once

#include "player/recording.h"
#include "protocol/data/frame_times.h"

namespace stillframe::player {

// Of the frame with that number, or with 0 the last.
protocol::TimeSpent findTimeSpent(const Recording& recording, std::uint64_t frame);

} // namespace stillframe::player
