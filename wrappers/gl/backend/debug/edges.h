// A draw's wireframe, worked out from its vertices, for OpenGL ES, which has no polygon mode. The
// player's thread.
#pragma once

#include "wrappers/gl/backend/debug/draw_images.h"
#include "wrappers/gl/backend/inspect/mesh.h"

namespace stillframe::gl {

Marks traceEdges(Replayer& replayer, std::uint32_t draw, Size size);

// How far inside one of the six planes of the view volume: left, right, bottom, top, near, far.
inline double distanceInside(const std::array<float, 4>& position, std::size_t plane) {
    return double(position[3]) +
           (plane % 2 == 0 ? position.at(plane / 2) : -position.at(plane / 2));
}

} // namespace stillframe::gl
