#include "wrappers/d3d/backend/inspect/mesh.h"

#include "player/player_loop.h"
#include "wrappers/d3d/system/text.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

constexpr std::uint64_t mostVertices = 1 << 20;

struct VertexRow {
    std::uint32_t instance;
    std::int64_t index;
};

// Adds the primitives of rows `first` to `end`, which are one strip or list.
void assemble(protocol::Mesh& mesh, std::uint32_t first, std::uint32_t end) {
    const auto is = [&](const char* word) { return mesh.topology.find(word) != std::string::npos; };
    const std::uint8_t corners = is("TRIANGLE") ? 3 : is("LINE") ? 2 : 1;
    const bool adjacent = is("_ADJ");
    const bool fan = is("FAN");
    const bool strip = is("STRIP");
    const std::uint32_t size = adjacent ? corners * 2 : corners;
    const std::uint32_t gap = adjacent && corners == 3 ? 2 : 1;
    const std::uint32_t skipped = adjacent && corners == 2 ? 1 : 0;
    bool odd = false;
    for (std::uint32_t at = first; at + size <= end; at += strip || fan ? gap : size, odd = !odd) {
        protocol::Primitive part{corners};
        for (std::uint32_t corner = 0; corner < corners; ++corner)
            part.rows.at(corner) = fan && corner == 0 ? first : at + skipped + corner * gap;
        if (strip && odd && corners == 3)
            std::swap(part.rows[0], part.rows[1]);
        mesh.primitives.push_back(part);
    }
}

std::vector<VertexRow> rowsOf(const VertexFetch& fetch, protocol::Mesh& mesh) {
    std::uint64_t count = fetch.count;
    if (fetch.indexSize != 0 && (fetch.first + count) * fetch.indexSize > fetch.indices.size()) {
        const std::uint64_t held = fetch.indices.size() / fetch.indexSize;
        count = held - std::min(held, fetch.first);
        mesh.notes.emplace_back(
            "The draw takes more indices than its buffer has; they are left out.");
    }
    if (count * fetch.instances > mostVertices)
        mesh.notes.push_back(concat("Only the first ", mostVertices, " vertices are shown."));
    const std::uint32_t cut = fetch.indexSize == 2 ? 0xffff : 0xffffffff;
    std::vector<VertexRow> rows;
    for (std::uint64_t turn = 0, first = 0; turn < std::min(count * fetch.instances, mostVertices);
         ++turn) {
        const std::uint64_t at = fetch.first + turn % count;
        std::uint32_t index = fetch.indexSize != 0 ? 0 : std::uint32_t(at);
        if (fetch.indexSize != 0)
            std::memcpy(&index, &fetch.indices[at * fetch.indexSize], fetch.indexSize);
        const bool cuts = fetch.cutsStrips && index == cut;
        if (!cuts)
            rows.push_back({std::uint32_t(turn / count), std::int64_t(index) + fetch.baseVertex});
        if (cuts || (turn + 1) % count == 0 || turn + 1 == mostVertices)
            assemble(mesh, std::uint32_t(std::exchange(first, rows.size())),
                     std::uint32_t(rows.size()));
    }
    return rows;
}

// False if it lies outside its buffer.
bool addValues(std::vector<double>& values, const VertexAttribute& attribute,
               const VertexStream& stream, VertexRow row, std::uint32_t firstInstance) {
    const std::uint32_t step = attribute.instanceStep.value_or(0);
    const std::int64_t element =
        attribute.instanceStep ? firstInstance + (step != 0 ? row.instance / step : 0) : row.index;
    const std::uint64_t offset = element * stream.stride + attribute.offset;
    const bool inside =
        element >= 0 && offset + attribute.format->blockBytes <= stream.bytes.size();
    for (const char name : std::string_view("RGBA"))
        if (const Channel* channel = attribute.format->find(name))
            values.push_back(inside ? valueOf(*channel, &stream.bytes[offset]) : NAN);
    return inside;
}

protocol::Column columnOf(const VertexAttribute& attribute) {
    protocol::Column column{attribute.name, 0};
    for (const char name : std::string_view("RGBA")) {
        if (const Channel* channel = attribute.format->find(name)) {
            ++column.components;
            column.single =
                channel->encoding != Encoding::Uint && channel->encoding != Encoding::Sint;
        }
    }
    return column;
}

} // namespace

protocol::Mesh readMesh(Replayer& replayer, const protocol::GetMesh& request) {
    if (!replayer.rasterizes(request.draw))
        throw player::BadRequest(concat("draw ", request.draw, " has no mesh. Choose a draw of ",
                                        "points, lines or triangles from FD/DrawCallList.xml."));
    if (request.output)
        throw player::BadRequest("for Direct3D, only the vertices that go in are shown. Ask for "
                                 "stage=input.");
    replayer.seekBefore(request.draw);
    VertexFetch fetch = vertexFetchOf(replayer, request.draw);
    protocol::Mesh mesh{.topology = fetch.topology};
    const std::vector<VertexRow> rows = rowsOf(fetch, mesh);
    mesh.primitiveCount = mesh.primitives.size();
    const auto named = std::ranges::find_if(fetch.attributes, [](const VertexAttribute& one) {
        return lowerCase(one.name).find("pos") != std::string::npos;
    });
    if (!fetch.attributes.empty())
        mesh.position = (named != fetch.attributes.end() ? *named : fetch.attributes[0]).name;
    if (request.shape && mesh.position.empty())
        throw player::BadRequest("the draw reads no attribute that could be a position. Choose "
                                 "another draw.");
    if (request.firstRow != 0 && request.firstRow >= rows.size())
        throw player::BadRequest(concat("the mesh has no row ", request.firstRow,
                                        ". Give a number below ", rows.size(), "."));

    protocol::Table& table = mesh.vertices = {{}, request.firstRow, rows.size()};
    if (request.shape) {
        std::erase_if(fetch.attributes, [&](const auto& one) { return one.name != mesh.position; });
    } else {
        mesh.primitives.clear();
        table.columns = {{"instance", 1, false}, {"index", 1, false}};
    }
    for (const VertexAttribute& attribute : fetch.attributes)
        table.columns.push_back(columnOf(attribute));
    bool inside = true;
    for (const VertexRow& row : std::span(rows).subspan(
             request.firstRow, std::min(request.rowCount, rows.size() - request.firstRow))) {
        if (!request.shape)
            table.values.insert(table.values.end(), {double(row.instance), double(row.index)});
        for (const VertexAttribute& attribute : fetch.attributes)
            inside &= addValues(table.values, attribute, fetch.streams[attribute.stream], row,
                                fetch.firstInstance);
    }
    if (!inside)
        mesh.notes.emplace_back("Values that lie outside their buffer are shown as NaN.");
    return mesh;
}

} // namespace stillframe::d3d
