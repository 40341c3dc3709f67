// Gathers the vertices of a draw into a table, and splits them into primitives. The player's
// thread.
#pragma once

#include "base/format.h"
#include "player/player_loop.h"
#include "protocol/data/inspection_data.h"

#include <map>

namespace stillframe::player {

// The draw has no mesh, or it cannot be had. The message is for the user.
class NoMesh : public BadRequest {
public:
    using BadRequest::BadRequest;
};

enum class Topology : std::uint8_t {
    // clang-format off
    Points, Patches, Lines, LineStrip, LineLoop, LinesWithAdjacency, LineStripWithAdjacency,
    Triangles, TriangleStrip, TriangleFan, TrianglesWithAdjacency, TriangleStripWithAdjacency,
    Quads, QuadStrip
    // clang-format on
};

// How many vertices make up so many primitives, from 1. Patches count as points.
std::uint32_t verticesFor(Topology topology, std::uint32_t primitives);
// Splits the rows from `first` up to `end` into points, lines or triangles. Patches give points.
void assemble(protocol::Mesh& mesh, Topology topology, std::uint32_t first, std::uint32_t end);
// Each adds it, unless it is there.
void addTopology(protocol::Mesh& mesh, const std::string& name);
void addNote(protocol::Mesh& mesh, const std::string& note);

struct VertexAttribute {
    std::uint64_t place = 0; // tells attributes apart, and orders them
    protocol::Column column;
    // How surely it is the position: 0 not at all, 1 if its name says so, 2 certainly.
    int position = 1;
    base::Vector4 current{0, 0, 0, 1}; // where no array gives it
};

// Some elements of an attribute's array.
struct VertexArray {
    std::uint64_t place = 0;
    base::Format format;
    base::Bytes bytes;
    std::int64_t firstByte = 0; // where those lie in the array
    std::int64_t stride = 0;
    std::optional<std::uint32_t> instanceStep; // if it advances with the instances; 0 for never

    // Empty if it lies outside the bytes.
    std::optional<base::Vector4> element(std::int64_t index) const;
};

constexpr std::int64_t restartVertex = INT64_MIN;

struct VertexRun {
    std::vector<std::int64_t> vertices; // with restartVertex where a new primitive starts
    std::int64_t instances = 1;
    std::int64_t firstInstance = 0;
};

class MeshBuilder {
public:
    static constexpr std::size_t mostRows = 1U << 20;

    bool knows(std::uint64_t place) const { return m_columns.contains(place); }
    // Earlier vertices get its current value. One that is known may only grow.
    void declare(const VertexAttribute& attribute);
    void begin(Topology topology, const std::string& name);
    // False once the table is full.
    bool addRun(const std::vector<VertexArray>& arrays, const VertexRun& run);

    // For vertices that come one by one.
    void set(std::uint64_t place, const std::optional<base::Vector4>& value);
    bool addVertex(std::int64_t instance, std::int64_t index);
    std::int64_t rows() const { return std::ssize(m_rows); }
    void endPrimitive();

    void note(const std::string& text) { addNote(m_mesh, text); }
    protocol::Mesh finish();

private:
    struct Values {
        VertexAttribute attribute;
        std::vector<base::Vector4> rows;
    };

    base::Vector4 orUnknown(const std::optional<base::Vector4>& value);

    protocol::Mesh m_mesh;
    std::map<std::uint64_t, Values> m_columns;
    std::vector<std::array<double, 2>> m_rows; // the instance and the index
    Topology m_topology = Topology::Points;
    std::size_t m_runStart = 0;
};

// What a draw hands to the rasterizer, before clipping and culling.
struct OutputMesh {
    protocol::Mesh mesh;
    bool whole = true; // false if some were clipped away, or are past the limit
};

} // namespace stillframe::player
