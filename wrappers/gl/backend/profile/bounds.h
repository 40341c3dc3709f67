// Times one draw with parts of its work taken away. The player's thread.
#pragma once

#include "protocol/link/profile_messages.h"
#include "wrappers/gl/backend/profile/timer_check.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

protocol::Bounds measureBounds(Replayer& replayer, const TimerVerdict& timer,
                               const protocol::GetBounds& request);

} // namespace stillframe::gl
