#include "player/fidelity/fidelity.h"
#include "player/inspect/questions.h"
#include "player/player_loop.h"

#include <fmt/format.h>

namespace stillframe::player {
namespace {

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
        throw BadRequest(fmt::format("the mesh has no row {}. Give a number from 0 to {}.", first,
                                     std::max<std::uint64_t>(table.totalRows, 1) - 1));
    const std::size_t size = table.rowSize();
    table.values.resize((first + std::min(count, table.totalRows - first)) * size);
    table.values.erase(table.values.begin(), table.values.begin() + std::ptrdiff_t(first * size));
    table.firstRow = first;
}

protocol::Mesh wholeMesh(View& view, const protocol::GetMesh& request) {
    if (request.output)
        return view.vertexOutput(request.shape).mesh;
    MeshBuilder builder;
    view.vertexInput(builder);
    return builder.finish();
}

} // namespace

protocol::Mesh readMesh(Backend& backend, const protocol::GetMesh& request) {
    requireCapturedInputs(backend, request.draw);
    if (backend.draws()[request.draw].kind != DrawKind::Geometry)
        throw NoMesh(
            fmt::format("draw {} has no mesh: {}. Choose a draw of points, lines or "
                        "polygons from FD/DrawCallList.xml.",
                        numberOf(request.draw),
                        request.draw == 0 ? "it is the frame's start" : "it takes no vertices"));
    protocol::Mesh mesh = backend.at(backend.draws().before(request.draw),
                                     [&](View& view) { return wholeMesh(view, request); });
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

OutputMesh clipSpaceMesh(Backend& backend, DrawId draw) {
    OutputMesh output = backend.at(backend.draws().before(draw),
                                   [](View& view) { return view.vertexOutput(true); });
    if (output.mesh.position.empty())
        throw NoMesh("the draw's shader writes no position. Ask for overlay=draw.");
    keepColumn(output.mesh.vertices, output.mesh.position);
    return output;
}

} // namespace stillframe::player
