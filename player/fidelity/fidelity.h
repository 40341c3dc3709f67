// How far a replay can be trusted. The player's thread.
#pragma once

#include "player/backend.h"

#include <map>

namespace stillframe::player {

// By frame: a picture that was compared, where the next replay gave another.
using Unrepeated = std::map<std::size_t, protocol::Image>;

// Of the frame with that number, or with 0 of each.
std::vector<protocol::Fidelity> checkFidelity(Backend& backend, std::uint64_t frame,
                                              bool experimenting, Unrepeated& unrepeated);

// Throws BadRequest if the draw reads something whose contents the capture lacks.
void requireCapturedInputs(Backend& backend, DrawId draw);

} // namespace stillframe::player
