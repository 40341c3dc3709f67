// A capture's frames, events and calls as the server lists them. No driver is needed. The player's
// thread.
#pragma once

#include "player/recording.h"
#include "protocol/data/frame_times.h"

namespace stillframe::player {

// The part of a Recording's log that lies in that frame.
std::span<const LoggedCall> callsOf(const std::vector<LoggedCall>& log, const Frame& frame);

std::vector<protocol::ListedFrame> listFrames(const Recording& recording);
std::vector<protocol::Event> listEvents(const Recording& recording);
// Of the frame with that number, or with 0 of all.
protocol::Trace listCalls(const Recording& recording, std::uint64_t frame);

} // namespace stillframe::player
