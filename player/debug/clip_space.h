// What can be worked out from the positions that a draw hands to the rasterizer. The player's
// thread.
#pragma once

#include "player/backend.h"

namespace stillframe::player {

// Why a draw wrote nothing.
struct Cause {
    std::string_view word;
    std::string text;
    bool mayBeOrdinary = true; // for some of the draws of a correct scene
};

// For a draw that makes no fragment at all.
Cause explainByPositions(Backend& backend, DrawId draw, const Rasterizing& state);
// Its wireframe, for a back end that cannot draw one: a mark for each pixel.
base::Bytes traceEdges(Backend& backend, DrawId draw, Size size);

} // namespace stillframe::player
