// The fragments that one draw makes at one pixel, and what becomes of each. The player's thread.
#pragma once

#include "player/backend.h"

namespace stillframe::player {

struct FragmentQuestion {
    Point at;
    TargetChoice choice;
    Target target;
    FragmentRules rules;
    // The rest is what a shader's trace needs beyond a pixel's history.
    bool exact = false;          // the shader sees a target of the real one's size
    std::optional<int> sample;   // of a multisampled target, in place of the pixel's centre
    std::vector<bool> discarded; // if known, for each fragment that is not culled
};

struct TracedFragments {
    // The depth and stencil that they should leave, for the caller to check against the real draw.
    protocol::PixelValue expected;
    // For each, what its shader finds in the target; empty unless that matters.
    std::vector<Color> underlays;
    bool complete = true;
    bool endsWithWinner = false; // of all fragments, after the first 255
};

// Fills the event's fragments and warnings, given its draw and its `before`.
TracedFragments traceFragments(Backend& backend, const FragmentQuestion& question,
                               protocol::PixelEvent& event);

// Not ==, under which a NaN differs from itself.
bool sameColor(const protocol::PixelValue& one, const protocol::PixelValue& other);

} // namespace stillframe::player
