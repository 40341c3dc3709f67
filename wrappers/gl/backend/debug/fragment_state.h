// The state that decides what becomes of a draw's fragments, in the core's terms. The player's
// thread, at the draw's start.
#pragma once

#include "player/fragment_rules.h"
#include "wrappers/gl/backend/debug/draw_target.h"

namespace stillframe::gl {

player::Blending readBlending(Replayer& replayer, const DrawTarget& target);
player::FragmentRules readFragmentRules(Replayer& replayer, std::uint32_t draw,
                                        const DrawTarget& target);
player::Rasterizing readRasterizing(Replayer& replayer);

// Whether the fragment shader may read the target's colour.
bool mayFetch(Replayer& replayer);

} // namespace stillframe::gl
