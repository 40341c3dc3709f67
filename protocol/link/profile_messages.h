// What the outline and the profiler ask of a player, beyond player_messages.h. Plain values.
#pragma once

#include "protocol/data/profile_data.h"
#include "protocol/link/player_messages.h"

namespace stillframe::protocol {

// One for each draw, in order. Unlike GetEvents, it takes a replay.
struct GetBindings : Request<MessageType::GetBindings, std::vector<DrawBindings>> {};

struct GetBounds : Request<MessageType::GetBounds, Bounds> {
    std::uint32_t draw = 1;
    std::uint32_t repeats = 9;
};

} // namespace stillframe::protocol
