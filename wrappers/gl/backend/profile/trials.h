// Runs a changed draw in place of the real one, to time it or count its samples. The player's
// thread.
#pragma once

#include "player/variant.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

// The next replay starts afresh: run again in place, a draw would meet its own depths.
player::Result runTrial(Replayer& replayer, const player::Variant& variant);

} // namespace stillframe::gl
