// Finds all that may reach one pixel in a frame, by whichever name, view or layer. The player's
// thread.
#pragma once

#include "player/backend.h"

namespace stillframe::player {

struct PixelWriter {
    enum class Way : std::uint8_t {
        Target,   // a draw has the image as its target, or the depth that those are tested against
        Store,    // a shader may store to it
        Transfer, // a call that is no draw, or clears a texture
    };

    Way way = Way::Target;
    DrawId draw = 0; // 0 for a call between draws
    Draw calls;
    TargetChoice choice;
    bool certain = false; // a transfer's arguments show that it covers the pixel
};

// In the frame's order.
std::vector<PixelWriter> findPixelWriters(Backend& backend, const Subresource& image, Point at);

} // namespace stillframe::player
