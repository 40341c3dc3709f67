// What each draw uses, and what bounds its time. Plain values.
#pragma once

#include "protocol/data/frame_data.h"

namespace stillframe::protocol {

// Each name is for people to read, and is equal exactly for draws that share the thing.
struct DrawBindings {
    std::string program;
    std::string targets;
    std::uint64_t setUp =
        0; // a hash of its calls and those that lead up to it, to tell like draws apart
};

// A draw, timed with some of its work taken away.
struct Trial {
    Times times;
    std::string whyNot; // if there are no times
    std::optional<std::uint64_t> samplesPassed;
};

struct Bounds {
    Trial unchanged;
    Trial tinyTextures;
    Trial trivialShader;
    Trial onePixel;
    bool hasGeometry = true; // false for a clear, a copy or a dispatch
    std::string timingMethod;
    std::string timingReason;
};

} // namespace stillframe::protocol
