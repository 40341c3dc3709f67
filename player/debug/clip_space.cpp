#include "player/debug/clip_space.h"

#include "player/inspect/questions.h"

#include <fmt/ranges.h>

namespace stillframe::player {
namespace {

using Position = std::array<float, 4>;
using Corners = std::vector<Position>;

// The planes of the view volume.
constexpr std::array places{
    "left of the view", "right of the view",          "below the view",
    "above the view",   "nearer than the near plane", "beyond the far plane"};
constexpr std::size_t nearPlane = 4;

double distanceInside(const Position& at, std::size_t plane, const Rasterizing& state) {
    if (plane >= nearPlane && state.clampsDepth)
        return 0;
    if (plane == nearPlane && state.depthFromZero)
        return at[2];
    return double(at[3]) + (plane % 2 == 0 ? at.at(plane / 2) : -at.at(plane / 2));
}

std::vector<Corners> primitivesOf(const protocol::Mesh& mesh) {
    std::vector<Corners> all;
    for (const protocol::Primitive& primitive : mesh.primitives) {
        Corners& corners = all.emplace_back(primitive.corners);
        for (std::size_t corner = 0; corner < corners.size(); ++corner)
            std::copy_n(&mesh.vertices.values[std::size_t{primitive.rows.at(corner)} * 4], 4,
                        corners[corner].begin());
    }
    return all;
}

Cause describeGeometry(const std::vector<Corners>& primitives, const Rasterizing& state) {
    const auto everywhere = [&](const auto& holds) {
        return std::ranges::all_of(
            primitives, [&](const Corners& one) { return std::ranges::all_of(one, holds); });
    };
    const auto outside = [&](std::size_t plane) {
        return [&state, plane](const Position& at) { return distanceInside(at, plane, state) < 0; };
    };
    if (!everywhere(
            [](const Position& at) { return std::isfinite(at[0] + at[1] + at[2] + at[3]); }))
        return {"nan", "its positions are NaN or infinite. Check its matrices in Pipeline/VS.",
                false};
    if (primitives[0].size() > 1 &&
        everywhere([&](const Position& at) { return at == primitives[0][0]; }))
        return {"degenerate",
                fmt::format("all its vertices come out at one point, ({}). Check "
                            "that its matrices are set, and its arrays enabled.",
                            fmt::join(primitives[0][0], ", ")),
                false};
    if (everywhere([](const Position& at) { return at[3] <= 0; }))
        return {"off-screen", "it lies behind the eye."};
    for (std::size_t plane = 0; plane < places.size(); ++plane)
        if (everywhere(outside(plane)))
            return {"off-screen",
                    fmt::format("it lies {}.",
                                places.at(plane / 2 == 1 && state.yGrowsDown ? plane ^ 1 : plane))};
    if (std::ranges::all_of(primitives, [&](const Corners& one) {
            return std::ranges::any_of(std::array{0U, 1U, 2U, 3U, 4U, 5U}, [&](std::size_t plane) {
                return std::ranges::all_of(one, outside(plane));
            });
        }))
        return {"off-screen", "it lies outside the view."};
    if (state.clipsByShader ||
        std::ranges::count(state.tests, Test::UserClipping, &ActiveTest::test) != 0)
        return {"clipped",
                "it lies in view, so its clip or cull distances cut it away, unless it is too "
                "small to cover a pixel's centre."};
    return {"degenerate", "its primitives cover no pixel's centre: they are tiny, edge-on, or just "
                          "outside the view."};
}

// The part of the edge that lies in the view volume, as fractions of its length.
std::optional<std::pair<double, double>> clipEdge(const Position& a, const Position& b,
                                                  const Rasterizing& state) {
    double from = 0;
    double to = 1;
    for (std::size_t plane = 0; plane < 6; ++plane) {
        const double start = distanceInside(a, plane, state);
        const double end = distanceInside(b, plane, state);
        if ((start < 0 && end < 0) || !std::isfinite(start + end))
            return std::nullopt;
        if (start < 0)
            from = std::max(from, start / (start - end));
        else if (end < 0)
            to = std::min(to, start / (start - end));
    }
    return from <= to ? std::optional(std::pair(from, to)) : std::nullopt;
}

void markEdge(base::Bytes& marks, Size size, const Rasterizing& state, const Position& a,
              const Position& b) {
    const auto part = clipEdge(a, b, state);
    if (!part)
        return;
    const auto project = [&](double along, std::size_t axis) {
        const double device =
            std::lerp(a.at(axis), b.at(axis), along) / std::lerp(a[3], b[3], along);
        const int start = axis == 0 ? state.viewport.first.x : state.viewport.first.y;
        const int length = axis == 0 ? state.viewport.size().width : state.viewport.size().height;
        return start + std::clamp((device + 1) / 2 * length, 0.0, std::max(length - 0.5, 0.0));
    };
    const double x = project(part->first, 0);
    const double y = project(part->first, 1);
    const double width = project(part->second, 0) - x;
    const double height = project(part->second, 1) - y;
    if (!std::isfinite(width + height))
        return;
    const int steps = int(std::max(std::abs(width), std::abs(height))) + 1;
    for (int step = 0; step <= steps; ++step) {
        const Point at{int(std::floor(x + width * step / steps)),
                       int(std::floor(y + height * step / steps))};
        if (Box::of(size).holds(at))
            marks[std::size_t(at.y) * size.width + at.x] = 1;
    }
}

} // namespace

Cause explainByPositions(Backend& backend, DrawId draw, const Rasterizing& state) try {
    const OutputMesh output = clipSpaceMesh(backend, draw);
    if (!output.mesh.primitives.empty())
        return describeGeometry(primitivesOf(output.mesh), state);
    return output.whole ? Cause{"empty", "it has too few vertices for a primitive.", false}
                        : Cause{"off-screen", "it lies outside the view."};
} catch (const NoMesh&) {
    return {"unknown", "no fragment is made, and its vertices cannot be had to tell why."};
}

base::Bytes traceEdges(Backend& backend, DrawId draw, Size size) {
    const Rasterizing state =
        backend.at(backend.draws().before(draw), [](View& view) { return view.rasterizing(); });
    const OutputMesh output = clipSpaceMesh(backend, draw);
    if (!output.whole)
        throw NoMesh("the draw has too many primitives for a wireframe in this context. Ask for "
                     "overlay=draw.");
    base::Bytes marks(size.area());
    for (Corners& corners : primitivesOf(output.mesh)) {
        for (Position& corner : corners)
            corner[1] = backend.rowsFromBottom() || state.yGrowsDown ? corner[1] : -corner[1];
        for (std::size_t at = 0; at < corners.size(); ++at)
            markEdge(marks, size, state, corners[at], corners[(at + 1) % corners.size()]);
    }
    return marks;
}

} // namespace stillframe::player
