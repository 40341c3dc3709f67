// The fragments that one draw makes at one pixel, and what becomes of each. The player's thread.
#pragma once

#include "wrappers/gl/backend/debug/fragment_runs.h"

namespace stillframe::gl {

struct TracedFragments {
    // The depth and stencil that they should leave, for the caller to check against the real draw.
    protocol::PixelValue expected;
    // For each, what its shader finds in the target; empty unless that matters.
    std::vector<Color> underlays;
    bool complete = true;
    bool endsWithWinner = false; // of all fragments, after the first 255
};

// Fills the event's fragments and warnings, given its `before`.
TracedFragments traceFragments(Replayer& replayer, const DrawTarget& target, Point at,
                               protocol::PixelEvent& event, const Scrutiny& how = {});

} // namespace stillframe::gl
