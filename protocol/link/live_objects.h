// How many objects a running program has, by kind. Plain values.
#pragma once

#include "protocol/link/message.h"

namespace stillframe::protocol {

struct LiveKind {
    std::string name; // in the plural, and in the API's words
    std::uint64_t count = 0;
    std::optional<std::uint64_t> bytes; // of their contents; empty where that is not known
};

struct LiveObjects {
    std::uint64_t frame = 0; // at whose end they were counted
    std::vector<LiveKind> kinds;
};

// Answered when the next frame ends. Fails if the target is held.
struct GetLiveObjects : Request<MessageType::GetLiveObjects, LiveObjects> {};

} // namespace stillframe::protocol
