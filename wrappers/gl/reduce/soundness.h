// Whether what a cut has left is still a correct program. The player's thread.
#pragma once

#include "protocol/link/report_messages.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

// Replays up to that position, or to the first draw that is not sound.
bool replaysSoundly(Replayer& replayer, std::size_t end, protocol::Soundness wanted);

} // namespace stillframe::gl
