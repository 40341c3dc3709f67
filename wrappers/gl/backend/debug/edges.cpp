#include "wrappers/gl/backend/debug/edges.h"

#include <cmath>

namespace stillframe::gl {
namespace {

using Position = std::array<float, 4>;

// The part of the edge that lies in the view volume, as fractions of its length.
std::optional<std::pair<double, double>> clipEdge(const Position& a, const Position& b) {
    double from = 0;
    double to = 1;
    for (std::size_t plane = 0; plane < 6; ++plane) {
        const double start = distanceInside(a, plane);
        const double end = distanceInside(b, plane);
        if ((start < 0 && end < 0) || !std::isfinite(start + end))
            return std::nullopt;
        if (start < 0)
            from = std::max(from, start / (start - end));
        else if (end < 0)
            to = std::min(to, start / (start - end));
    }
    return from <= to ? std::optional(std::pair(from, to)) : std::nullopt;
}

void markEdge(Marks& marks, Size size, const std::array<GLint, 4>& viewport, const Position& a,
              const Position& b) {
    const auto part = clipEdge(a, b);
    if (!part)
        return;
    const auto project = [&](double along, std::size_t axis) {
        const double device =
            std::lerp(a.at(axis), b.at(axis), along) / std::lerp(a[3], b[3], along);
        return viewport.at(axis) + std::clamp((device + 1) / 2 * viewport.at(axis + 2), 0.0,
                                              std::max(viewport.at(axis + 2) - 0.5, 0.0));
    };
    const double x = project(part->first, 0);
    const double y = project(part->first, 1);
    const double width = project(part->second, 0) - x;
    const double height = project(part->second, 1) - y;
    if (!std::isfinite(width + height))
        return;
    const int steps = int(std::max(std::abs(width), std::abs(height))) + 1;
    for (int step = 0; step <= steps; ++step) {
        const Point at{GLint(std::floor(x + width * step / steps)),
                       GLint(std::floor(y + height * step / steps))};
        if (Box{0, 0, size.width, size.height}.holds(at))
            marks[std::size_t(at.y) * size.width + at.x] = 1;
    }
}

} // namespace

Marks traceEdges(Replayer& replayer, std::uint32_t draw, Size size) {
    std::array<GLint, 4> viewport{};
    replayer.seekBefore(draw);
    glGetIntegerv(GL_VIEWPORT, viewport.data());
    const ClipPrimitives primitives = clipPrimitives(replayer, draw);
    if (!primitives.whole)
        throw NoMesh(
            "the draw has too many primitives for a wireframe in OpenGL ES. Ask for overlay=draw.");
    Marks marks(size.area());
    for (const ClipPrimitive& one : primitives.all)
        for (std::size_t corner = 0; corner < one.corners; ++corner)
            markEdge(marks, size, viewport, one.positions.at(corner),
                     one.positions.at((corner + 1) % one.corners));
    return marks;
}

} // namespace stillframe::gl
