#include "wrappers/gl/backend/inspect/mesh.h"

#include "player/player_loop.h"
#include "wrappers/gl/backend/inspect/resource_ids.h"
#include "wrappers/gl/state/vertex_arrays.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {

DrawCalls prepareMesh(Replayer& replayer, std::uint32_t draw) {
    replayer.seekBefore(draw);
    player::reportActivity("reading the mesh");
    leaveList(replayer);
    DrawCalls parts = callsOfDraw(replayer, draw);
    if (std::ranges::count(parts.calls, DrawKind::Geometry, drawKindOf) == 0)
        throw NoMesh(
            fmt::format("draw {} has no mesh: {}. Choose a draw of points, lines or polygons from "
                        "FD/DrawCallList.xml.",
                        player::numberOf(draw),
                        parts.first() ? "it takes no vertices" : "it failed or draws nothing"));
    if (parts.lacksArrays)
        throw NoMesh("the display list was compiled from arrays within this frame, and only the "
                     "driver has their contents. Capture a later frame.");
    if (parts.callsLists) {
        // A list brings its own arrays and indices.
        replayer.invalidate();
        for (VertexArray array : readVertexArrays(replayer.device().features(), Arrays::Enabled)) {
            array.enabled = false;
            applyVertexArray(array);
        }
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    }
    return parts;
}

GLenum modeOf(Call call) {
    const GLenum mode = call.arguments().get("mode", GLenum{GL_POLYGON});
    if (call.command().purpose != Purpose::EvaluateMesh)
        return mode;
    if (mode == GL_POINT)
        return GL_POINTS;
    return mode == GL_LINE ? GL_LINE_STRIP : GL_QUAD_STRIP;
}

std::string modeName(GLenum mode) {
    return enumName(mode, describe(Id::glBegin).parameters()[0].group);
}

player::Topology topologyOf(GLenum mode) {
    using enum player::Topology;
    // By OpenGL's numbers.
    constexpr std::array topologies{Points,
                                    Lines,
                                    LineLoop,
                                    LineStrip,
                                    Triangles,
                                    TriangleStrip,
                                    TriangleFan,
                                    Quads,
                                    QuadStrip,
                                    TriangleFan,
                                    LinesWithAdjacency,
                                    LineStripWithAdjacency,
                                    TrianglesWithAdjacency,
                                    TriangleStripWithAdjacency,
                                    Patches};
    return mode < topologies.size() ? topologies.at(mode) : Points;
}

} // namespace stillframe::gl
