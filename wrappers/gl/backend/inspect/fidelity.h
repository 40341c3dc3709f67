// How far a replay can be trusted. The player's thread.
#pragma once

#include "protocol/data/frame_data.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

// `unrepeated` gets the picture that was compared, if the next replay gave another.
protocol::Fidelity checkFidelity(Replayer& replayer, std::optional<protocol::Image>& unrepeated);

} // namespace stillframe::gl
