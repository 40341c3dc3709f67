#include "player/mesh_builder.h"

#include "base/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace stillframe::player {
namespace {

// Rows relative to a primitive's first, and how far the next primitive's first is.
struct Pattern {
    std::uint32_t size;
    std::uint32_t step;
    std::vector<protocol::Primitive> parts;
};

const Pattern& patternOf(Topology topology) {
    static const std::map<Topology, Pattern> patterns{
        {Topology::Points, {1, 1, {{1, {0}}}}},
        {Topology::Patches, {1, 1, {{1, {0}}}}},
        {Topology::Lines, {2, 2, {{2, {0, 1}}}}},
        {Topology::LineStrip, {2, 1, {{2, {0, 1}}}}},
        {Topology::LineLoop, {2, 1, {{2, {0, 1}}}}},
        {Topology::LinesWithAdjacency, {4, 4, {{2, {1, 2}}}}},
        {Topology::LineStripWithAdjacency, {4, 1, {{2, {1, 2}}}}},
        {Topology::Triangles, {3, 3, {{3, {0, 1, 2}}}}},
        {Topology::TriangleStrip, {3, 1, {{3, {0, 1, 2}}}}},
        {Topology::TriangleFan, {3, 1, {{3, {0, 1, 2}}}}},
        {Topology::TrianglesWithAdjacency, {6, 6, {{3, {0, 2, 4}}}}},
        {Topology::TriangleStripWithAdjacency, {6, 2, {{3, {0, 2, 4}}}}},
        {Topology::Quads, {4, 4, {{3, {0, 1, 2}}, {3, {0, 2, 3}}}}},
        {Topology::QuadStrip, {4, 2, {{3, {0, 1, 3}}, {3, {0, 3, 2}}}}},
    };
    return patterns.at(topology);
}

// Few APIs mark an attribute as the position, so its name is the best guide.
int rankAsPosition(const VertexAttribute& attribute) {
    const bool named = base::lowerCase(attribute.column.name).find("pos") != std::string::npos;
    return attribute.position * 2 + (attribute.position == 1 && named ? 1 : 0);
}

} // namespace

std::uint32_t verticesFor(Topology topology, std::uint32_t primitives) {
    return patternOf(topology).size + (primitives - 1) * patternOf(topology).step;
}

void assemble(protocol::Mesh& mesh, Topology topology, std::uint32_t first, std::uint32_t end) {
    const Pattern& pattern = patternOf(topology);
    const bool alternates =
        topology == Topology::TriangleStrip || topology == Topology::TriangleStripWithAdjacency;
    bool odd = false;
    for (std::uint32_t at = first; at + pattern.size <= end; at += pattern.step, odd = !odd) {
        for (protocol::Primitive part : pattern.parts) {
            for (std::uint32_t& row : part.rows)
                row += at;
            if (topology == Topology::TriangleFan)
                part.rows[0] = first;
            if (alternates && odd)
                std::swap(part.rows[0], part.rows[1]);
            mesh.primitives.push_back(part);
        }
    }
    if (topology == Topology::LineLoop && end - first > 1)
        mesh.primitives.push_back({2, {end - 1, first}});
}

void addTopology(protocol::Mesh& mesh, const std::string& name) {
    if ((mesh.topology + ',').find(name + ',') == std::string::npos)
        mesh.topology += (mesh.topology.empty() ? "" : ", ") + name;
}

void addNote(protocol::Mesh& mesh, const std::string& note) {
    if (std::ranges::count(mesh.notes, note) == 0)
        mesh.notes.push_back(note);
}

std::optional<base::Vector4> VertexArray::element(std::int64_t index) const {
    const std::int64_t at = index * stride - firstByte;
    if (at < 0 || at + format.blockBytes > std::ssize(bytes))
        return std::nullopt;
    return format.decodable() ? decodeTexel(format, bytes.data() + at)
                              : base::Vector4{NAN, NAN, NAN, NAN};
}

void MeshBuilder::declare(const VertexAttribute& attribute) {
    const auto [entry, isNew] = m_columns.try_emplace(attribute.place, Values{attribute});
    VertexAttribute& known = entry->second.attribute;
    if (isNew)
        entry->second.rows.assign(m_rows.size(), attribute.current);
    known.position = std::max(known.position, attribute.position);
    known.column.components = std::max(known.column.components, attribute.column.components);
}

void MeshBuilder::begin(Topology topology, const std::string& name) {
    addTopology(m_mesh, name);
    m_topology = topology;
}

bool MeshBuilder::addRun(const std::vector<VertexArray>& arrays, const VertexRun& run) {
    if (std::ranges::count(run.vertices, restartVertex) == std::ssize(run.vertices))
        return true;
    for (std::int64_t instance = 0; instance < run.instances; ++instance) {
        for (const std::int64_t vertex : run.vertices) {
            if (vertex == restartVertex) {
                endPrimitive();
                continue;
            }
            if (!addVertex(instance, vertex)) {
                endPrimitive();
                return false;
            }
            for (const VertexArray& array : arrays) {
                const std::int64_t step = array.instanceStep.value_or(0);
                const std::int64_t ofInstance =
                    run.firstInstance + (step != 0 ? instance / step : 0);
                m_columns.at(array.place).rows.back() =
                    orUnknown(array.element(array.instanceStep ? ofInstance : vertex));
            }
        }
        endPrimitive();
    }
    return true;
}

base::Vector4 MeshBuilder::orUnknown(const std::optional<base::Vector4>& value) {
    if (!value)
        note("Some vertices lie outside their buffer; their values are given as nan.");
    return value.value_or(base::Vector4{NAN, NAN, NAN, NAN});
}

void MeshBuilder::set(std::uint64_t place, const std::optional<base::Vector4>& value) {
    m_columns.at(place).attribute.current = orUnknown(value);
}

bool MeshBuilder::addVertex(std::int64_t instance, std::int64_t index) {
    if (m_rows.size() == mostRows) {
        note(fmt::format("Only the first {} vertices are given.", mostRows));
        return false;
    }
    m_rows.push_back({double(instance), double(index)});
    for (auto& [place, values] : m_columns)
        values.rows.push_back(values.attribute.current);
    return true;
}

void MeshBuilder::endPrimitive() {
    assemble(m_mesh, m_topology, std::exchange(m_runStart, m_rows.size()), m_rows.size());
}

protocol::Mesh MeshBuilder::finish() {
    if (m_rows.empty() && !m_mesh.notes.empty())
        throw NoMesh(m_mesh.notes[0]);
    protocol::Table& table = m_mesh.vertices;
    table.columns = {{"instance", 1, false}, {"index", 1, false}};
    int best = 0;
    for (const auto& [place, values] : m_columns) {
        table.columns.push_back(values.attribute.column);
        if (const int rank = rankAsPosition(values.attribute); rank > best) {
            best = rank;
            m_mesh.position = values.attribute.column.name;
        }
    }
    for (std::size_t row = 0; row < m_rows.size(); ++row) {
        table.values.insert(table.values.end(), m_rows[row].begin(), m_rows[row].end());
        for (const auto& [place, values] : m_columns)
            std::copy_n(values.rows[row].begin(), values.attribute.column.components,
                        std::back_inserter(table.values));
    }
    return std::move(m_mesh);
}

} // namespace stillframe::player
