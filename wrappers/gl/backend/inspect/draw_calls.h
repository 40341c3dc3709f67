// The calls that make up a draw, with the display lists that it calls spelled out. The player's
// thread, at the draw's start.
#pragma once

#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

struct DrawCalls {
    std::vector<Call> calls; // only those that are replayed
    bool callsLists = false;
    // A list was compiled within the frame from arrays, and only the driver kept their contents.
    bool lacksArrays = false;

    // The first call that draws.
    std::optional<Call> first() const;
    // Whether it reads the arrays that are enabled; a list has its own copy of the vertices.
    bool readsArrays() const;
    bool choosesPrograms() const;
};

DrawCalls callsOfDraw(Replayer& replayer, std::uint32_t draw);

} // namespace stillframe::gl
