// The parts of the advice that hold for any API. The player's thread.
#pragma once

#include "player/backend.h"

namespace stillframe::player {

// Errors, stalls and redundant state.
void adviseOnCalls(Findings& out, Backend& backend);
// Whether the draw's indices and vertex arrays fit their buffers and each other.
void adviseOnArrays(Findings& out, DrawId draw, const Examination& facts);
// For a draw of which no sample passes.
Finding explainEmptyDraw(Backend& backend, DrawId draw, bool depthWasCleared);

} // namespace stillframe::player
