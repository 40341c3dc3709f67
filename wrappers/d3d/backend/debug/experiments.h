// The user's changes to shaders, states and constants.
#pragma once

#include "player/debug/experiments.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

// Replaces those in effect.
void setExperiments(Replayer& replayer, const std::vector<protocol::Experiment>& experiments);
// Throws BadRequest if that shader could not replace the draw's.
void checkShader(Replayer& replayer, const protocol::Experiment& experiment);

// Each is for the draw before which the replay stands, and is false if that has no such name. They
// throw BadRequest if the value does not fit.
bool changeDraw(Replayer& replayer, std::uint32_t draw, const protocol::Experiment& experiment,
                player::Undo& undo);
bool changeState(IUnknown* device, const protocol::Experiment& experiment, player::Undo& undo);
bool changeConstant(Objects& objects, IUnknown* device, const protocol::Experiment& experiment,
                    player::Undo& undo);

} // namespace stillframe::d3d
