// How far a replay can be trusted. The player's thread.
#pragma once

#include "player/backend.h"

namespace stillframe::player {

// `unrepeated` gets the picture that was compared, if the next replay gave another.
protocol::Fidelity checkFidelity(Backend& backend, bool experimenting,
                                 std::optional<protocol::Image>& unrepeated);

// Throws BadRequest if the draw reads something whose contents the capture lacks.
void requireCapturedInputs(Backend& backend, DrawId draw);

} // namespace stillframe::player
