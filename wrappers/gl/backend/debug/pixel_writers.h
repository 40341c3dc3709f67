// Finds all that may reach one pixel in a frame, by whichever name, view or layer. The player's
// thread.
#pragma once

#include "wrappers/gl/backend/debug/draw_target.h"

namespace stillframe::gl {

struct PixelWriter {
    enum class Way : std::uint8_t {
        Target,   // a draw has the image as its target
        Depth,    // it has only the depth or stencil that those draws are tested against
        Store,    // a shader may store to it
        Transfer, // a call that is no draw, or clears a texture
    };

    Way way = Way::Target;
    DrawSpan calls;
    std::uint32_t draw = 0; // 0 for a call between draws
    GLuint output = 0;
    std::optional<GLint> layer; // of a layered target
    bool certain = false;       // a transfer's arguments show that it covers the pixel
};

// In the frame's order.
std::vector<PixelWriter> findPixelWriters(Replayer& replayer, const TargetImage& image, Point at);

// False where a context has neither the queries nor the targets to run a draw again.
bool canProbe(const Features& features);

} // namespace stillframe::gl
