#include "wrappers/d3d/backend/mesh/mesh.h"

#include "player/player_loop.h"
#include "wrappers/d3d/system/text.h"

namespace stillframe::d3d {
namespace {

using player::MeshBuilder;

protocol::Column columnOf(const FetchedAttribute& attribute) {
    protocol::Column column{attribute.name, 0};
    for (const char name : std::string_view("RGBA")) {
        if (const Channel* channel = attribute.format->find(name)) {
            ++column.components;
            column.single = !channel->isInteger();
        }
    }
    return column;
}

// Gives each corner a row of its own, which starts with the primitive's number.
void listByCorners(player::OutputMesh& output) {
    constexpr const char* names[] = {"", "POINTLIST", "LINELIST", "TRIANGLELIST"};
    protocol::Mesh& mesh = output.mesh;
    const protocol::Table shared = std::exchange(mesh.vertices, {{{"primitive", 1, false}}});
    std::ranges::copy(shared.columns, std::back_inserter(mesh.vertices.columns));
    if (mesh.primitives.empty())
        return;
    const std::size_t corners = mesh.primitives[0].corners;
    mesh.topology = names[corners];
    output.whole = output.whole && mesh.primitives.size() * corners <= MeshBuilder::mostRows;
    mesh.primitives.resize(std::min(mesh.primitives.size(), MeshBuilder::mostRows / corners));
    if (!output.whole)
        player::addNote(
            mesh, concat("Only the first ", mesh.primitives.size(), " primitives are given."));
    const std::size_t size = shared.rowSize();
    std::uint32_t rows = 0;
    for (std::size_t number = 0; number < mesh.primitives.size(); ++number) {
        for (std::uint32_t& row : std::span(mesh.primitives[number].rows).first(corners)) {
            mesh.vertices.values.push_back(double(number));
            std::copy_n(&shared.values[std::exchange(row, rows++) * size], size,
                        std::back_inserter(mesh.vertices.values));
        }
    }
}

} // namespace

void readInputMesh(const VertexFetch& fetch, MeshBuilder& into) {
    std::map<std::uint32_t, Bytes> streams;
    for (const auto& [slot, stream] : fetch.streams)
        streams[slot] = stream.read();
    std::vector<player::VertexArray> arrays;
    for (const FetchedAttribute& one : fetch.attributes) {
        if (!one.format->decodable() || !streams.contains(one.stream))
            continue;
        into.declare({arrays.size(), columnOf(one)});
        arrays.push_back({arrays.size(), *one.format, streams[one.stream],
                          -std::int64_t(one.offset), fetch.streams.at(one.stream).stride,
                          one.instanceStep});
    }
    const player::VertexRun run{fetch.vertices(fetch.indices.read(), MeshBuilder::mostRows + 1),
                                fetch.instances, fetch.firstInstance};
    if (run.vertices.size() < std::min<std::size_t>(fetch.count, MeshBuilder::mostRows))
        into.note("The draw takes more indices than its buffer has; they are left out.");
    into.begin(fetch.topology, fetch.topologyName);
    into.addRun(arrays, run);
}

player::OutputMesh readOutputMesh(Replayer& replayer, std::uint32_t draw, bool onlyPositions) {
    if (!replayer.runs(draw))
        throw player::NoMesh(concat("draw ", player::numberOf(draw),
                                    " failed for the program, or is switched off, ",
                                    "so nothing comes out of it. Ask for stage=input."));
    replayer.seekToMeasure(draw);
    player::OutputMesh output = contextOf(replayer.deviceOf(draw))
                                    ? streamVertices11(replayer, draw, onlyPositions)
                                    : shadeVertices9(replayer, draw, onlyPositions);
    listByCorners(output);
    return output;
}

} // namespace stillframe::d3d
