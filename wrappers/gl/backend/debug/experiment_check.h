// Puts the user's experiments into a replay, and refuses those that could not work. The player's
// thread.
#pragma once

#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

// Each throws player::BadRequest with the cause; for a shader, with the lines of its errors.
void checkShader(Replayer& replayer, const protocol::Experiment& experiment);
// At a draw's start: whether it has that state or uniform.
bool acceptsChange(const Features& features, const protocol::Experiment& experiment);

void setExperiments(Replayer& replayer, const std::vector<protocol::Experiment>& experiments);

} // namespace stillframe::gl
