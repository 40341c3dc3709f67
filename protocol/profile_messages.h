// What the outline and the profiler ask of a player, beyond player_messages.h. Plain values.
#pragma once

#include "protocol/player_messages.h"

namespace stillframe::protocol {

// Each name is for people to read, and is equal exactly for draws that share the thing.
struct DrawBindings {
    std::string program;
    std::string targets;
    std::uint64_t setUp =
        0; // a hash of its calls and those that lead up to it, to tell like draws apart
    static auto fields(auto& self) { return std::tie(self.program, self.targets, self.setUp); }
};

// One for each draw, in order. Unlike GetEvents, it takes a replay.
struct GetBindings : Request<MessageType::GetBindings, std::vector<DrawBindings>> {};

// A draw, timed with some of its work taken away.
struct Trial {
    Times times;
    std::string whyNot; // if there are no times
    std::optional<std::uint64_t> samplesPassed;
    static auto fields(auto& self) { return std::tie(self.times, self.whyNot, self.samplesPassed); }
};

struct Bounds {
    Trial unchanged;
    Trial tinyTextures;
    Trial trivialShader;
    Trial onePixel;
    bool hasGeometry = true; // false for a clear, a copy or a dispatch
    std::string timingMethod;
    std::string timingReason;

    static auto fields(auto& self) {
        return std::tie(self.unchanged, self.tinyTextures, self.trivialShader, self.onePixel,
                        self.hasGeometry, self.timingMethod, self.timingReason);
    }
};

struct GetBounds : Request<MessageType::GetBounds, Bounds> {
    std::uint32_t draw = 1;
    std::uint32_t repeats = 9;
    static auto fields(auto& self) { return std::tie(self.draw, self.repeats); }
};

} // namespace stillframe::protocol
