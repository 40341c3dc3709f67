// A replay of the whole frame, with what tells how true it is. The player's thread.
#pragma once

#include "player/backend.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

player::ReplayReport replayWhole(Replayer& replayer, const player::ReplayPlan& plan);

} // namespace stillframe::gl
