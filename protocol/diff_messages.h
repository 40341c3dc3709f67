// What comparing two captures asks of each one's player. Plain values.
#pragma once

#include "protocol/player_messages.h"

namespace stillframe::protocol {

// For each of these draws, a hash of what GetDrawImage would give; 0 if it has no picture.
struct GetPictureHashes : Request<MessageType::ReadOutput, std::vector<std::uint64_t>> {
    std::vector<std::uint32_t> draws; // rising, so that one replay serves them all
    static auto fields(auto& self) { return std::tie(self.draws); }
};

// The target that the draw is about to write; no pixels if it cannot be read.
struct GetImageBefore : Request<MessageType::ListOutputs, Image> {
    std::uint32_t draw = 1;
    static auto fields(auto& self) { return std::tie(self.draw); }
};

} // namespace stillframe::protocol
