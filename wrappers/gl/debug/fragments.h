// The fragments that one draw makes at one pixel, and what becomes of each. The player's thread.
#pragma once

#include "wrappers/gl/debug/draw_target.h"

namespace stillframe::gl {

// Fills the event's fragments and warnings, given its `before`. Returns the depth and stencil that
// these fragments should leave, for the caller to check against the real draw.
protocol::PixelValue traceFragments(Replayer& replayer, const DrawTarget& target, Point at,
                                    protocol::PixelEvent& event);

void scissorTo(Point at);

} // namespace stillframe::gl
