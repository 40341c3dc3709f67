#include "wrappers/gl/backend/inspect/mesh.h"

#include "wrappers/gl/backend/inspect/resource_ids.h"
#include "wrappers/gl/state/vertex_arrays.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::Mesh;
using protocol::Table;

void keepColumn(Table& table, const std::string& name) {
    Table kept{{}, table.firstRow, table.totalRows};
    const std::size_t size = table.rowSize();
    std::size_t offset = 0;
    for (const protocol::Column& column : table.columns) {
        if (column.name == name) {
            kept.columns = {column};
            for (std::size_t at = offset; at < table.values.size(); at += size)
                std::copy_n(&table.values[at], column.components, std::back_inserter(kept.values));
        }
        offset += column.components;
    }
    table = std::move(kept);
}

void keepRows(Table& table, std::uint64_t first, std::uint64_t count) {
    if (first != 0 && first >= table.totalRows)
        throw player::BadRequest(fmt::format("the mesh has no row {}. Give a number from 0 to {}.",
                                             first,
                                             std::max<std::uint64_t>(table.totalRows, 1) - 1));
    const std::size_t size = table.rowSize();
    table.values.resize((first + std::min(count, table.totalRows - first)) * size);
    table.values.erase(table.values.begin(), table.values.begin() + std::ptrdiff_t(first * size));
    table.firstRow = first;
}

// Rows relative to a primitive's first, and how far the next primitive's first is.
struct Pattern {
    GLenum mode;
    std::uint32_t size;
    std::uint32_t step;
    std::vector<protocol::Primitive> parts;
};

} // namespace

DrawCalls prepareMesh(Replayer& replayer, std::uint32_t draw) {
    replayer.seekBefore(draw);
    player::reportActivity("reading the mesh");
    leaveList(replayer);
    DrawCalls parts = callsOfDraw(replayer, draw);
    if (std::ranges::count(parts.calls, DrawKind::Geometry, drawKindOf) == 0)
        throw NoMesh(fmt::format("draw {} has no mesh: {}. Choose a draw of points, lines or "
                                 "polygons from FD/DrawCallList.xml.",
                                 draw,
                                 draw == 0       ? "it is the frame's start"
                                 : parts.first() ? "it takes no vertices"
                                                 : "it failed or draws nothing"));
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

void assemble(Mesh& mesh, GLenum mode, std::uint32_t first, std::uint32_t end) {
    static const Pattern patterns[] = {
        {GL_POINTS, 1, 1, {{1, {0}}}},
        {GL_PATCHES, 1, 1, {{1, {0}}}},
        {GL_LINES, 2, 2, {{2, {0, 1}}}},
        {GL_LINE_STRIP, 2, 1, {{2, {0, 1}}}},
        {GL_LINE_LOOP, 2, 1, {{2, {0, 1}}}},
        {GL_LINES_ADJACENCY, 4, 4, {{2, {1, 2}}}},
        {GL_LINE_STRIP_ADJACENCY, 4, 1, {{2, {1, 2}}}},
        {GL_TRIANGLES, 3, 3, {{3, {0, 1, 2}}}},
        {GL_TRIANGLE_STRIP, 3, 1, {{3, {0, 1, 2}}}},
        {GL_TRIANGLE_FAN, 3, 1, {{3, {0, 1, 2}}}},
        {GL_POLYGON, 3, 1, {{3, {0, 1, 2}}}},
        {GL_TRIANGLES_ADJACENCY, 6, 6, {{3, {0, 2, 4}}}},
        {GL_TRIANGLE_STRIP_ADJACENCY, 6, 2, {{3, {0, 2, 4}}}},
        {GL_QUADS, 4, 4, {{3, {0, 1, 2}}, {3, {0, 2, 3}}}},
        {GL_QUAD_STRIP, 4, 2, {{3, {0, 1, 3}}, {3, {0, 3, 2}}}},
    };
    const Pattern* pattern = std::ranges::find(patterns, mode, &Pattern::mode);
    if (pattern == std::end(patterns))
        return;
    const bool alternates = mode == GL_TRIANGLE_STRIP || mode == GL_TRIANGLE_STRIP_ADJACENCY;
    bool odd = false;
    for (std::uint32_t at = first; at + pattern->size <= end; at += pattern->step, odd = !odd) {
        for (protocol::Primitive part : pattern->parts) {
            for (std::uint32_t& row : part.rows)
                row += at;
            if (mode == GL_TRIANGLE_FAN || mode == GL_POLYGON)
                part.rows[0] = first;
            if (alternates && odd)
                std::swap(part.rows[0], part.rows[1]);
            mesh.primitives.push_back(part);
        }
    }
    if (mode == GL_LINE_LOOP && end - first > 1)
        mesh.primitives.push_back({2, {end - 1, first}});
}

void noteTopology(Mesh& mesh, GLenum mode) {
    const std::string name = enumName(mode, describe(Id::glBegin).parameters()[0].group);
    if ((mesh.topology + ',').find(name + ',') == std::string::npos)
        mesh.topology += (mesh.topology.empty() ? "" : ", ") + name;
}

void addNote(Mesh& mesh, const std::string& note) {
    if (std::ranges::count(mesh.notes, note) == 0)
        mesh.notes.push_back(note);
}

GLenum modeOf(Call call) {
    const GLenum mode = call.arguments().get("mode", GLenum{GL_POLYGON});
    if (!call.command().name.starts_with("glEvalMesh"))
        return mode;
    return mode == GL_POINT ? GL_POINTS : mode == GL_LINE ? GL_LINE_STRIP : GL_QUAD_STRIP;
}

Mesh readMesh(Replayer& replayer, const protocol::GetMesh& request) {
    const DrawCalls parts = prepareMesh(replayer, request.draw);
    bool whole = true;
    Mesh mesh = request.output ? readMeshOutput(replayer, parts, request.shape, whole)
                               : readMeshInput(replayer, parts);
    mesh.vertices.totalRows = mesh.vertices.rowCount();
    mesh.primitiveCount = mesh.primitives.size();
    if (request.shape && mesh.position.empty())
        throw NoMesh("the draw reads no attribute that could be a position. Ask for stage=output.");
    if (request.shape)
        keepColumn(mesh.vertices, mesh.position);
    else
        mesh.primitives.clear();
    keepRows(mesh.vertices, request.firstRow, request.rowCount);
    return mesh;
}

ClipPrimitives clipPrimitives(Replayer& replayer, std::uint32_t draw) {
    ClipPrimitives result;
    Mesh mesh = readMeshOutput(replayer, prepareMesh(replayer, draw), true, result.whole);
    keepColumn(mesh.vertices, mesh.position);
    for (const protocol::Primitive& primitive : mesh.primitives) {
        ClipPrimitive& one = result.all.emplace_back(ClipPrimitive{primitive.corners});
        for (std::size_t corner = 0; corner < one.corners; ++corner)
            std::copy_n(&mesh.vertices.values[std::size_t{primitive.rows.at(corner)} * 4], 4,
                        one.positions.at(corner).begin());
    }
    return result;
}

} // namespace stillframe::gl
