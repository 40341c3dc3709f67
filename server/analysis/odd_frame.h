// What one frame has that both its neighbours lack. Between two frames, all that moves differs too;
// a third tells that from the fault. One thread, which waits for three players.
#pragma once

#include "server/analysis/draw_differences.h"
#include "server/analysis/draw_pairs.h"

namespace stillframe::server::analysis {

// A line for each draw, input or state.
Lines whatSetsApart(const Side& before, const Side& odd, const Side& after, Caller& caller);

// Whether a value is far from the neighbours', which are equal or else numbers close to each other.
bool standsOut(std::string_view before, std::string_view odd, std::string_view after);

} // namespace stillframe::server::analysis
