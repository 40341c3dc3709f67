// One frame's API calls as text, with their times. Plain values.
#pragma once

#include "protocol/data/wire.h"

namespace stillframe::protocol {

struct TracedCall {
    std::uint32_t thread = 0;
    std::uint64_t start = 0; // nanoseconds of the real monotonic clock
    std::uint64_t end = 0;
    std::string function;
    std::string arguments; // on one line, without the brackets
    std::string result;    // empty if the function returns nothing
    std::string error;     // what the call raised; known only in a capture
};

struct Trace {
    std::uint64_t frame = 0;
    std::vector<TracedCall> calls;
};

} // namespace stillframe::protocol
