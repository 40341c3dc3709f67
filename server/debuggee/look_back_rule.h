// What the command line and the routes agree on about looking back. Any thread.
#pragma once

#include "protocol/link/target_messages.h"
#include "server/support/value.h"

namespace stillframe::server::debuggee {

inline std::uint64_t readKeptMegabytes(const Value& value) {
    return value.integer(1, 1 << 20);
}

// An alarm needs frames to save.
inline void implyKeptFrames(protocol::LookBackRule& rule) {
    if (rule.frames == 0 && (rule.slowerThan > 0 || rule.onFlicker))
        rule.frames = 2;
}

} // namespace stillframe::server::debuggee
