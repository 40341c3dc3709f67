// How a draw of any version fetches its vertices.
#pragma once

#include "player/mesh_builder.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

struct FetchedAttribute {
    std::string name;
    const Format* format;
    std::uint32_t stream;
    std::uint32_t offset;
    std::optional<std::uint32_t> instanceStep; // if it advances with the instances
};

// Of vertices, or of indices.
struct VertexStream {
    Com<IUnknown> buffer;
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;
    ByteView given; // by the call itself, in place of a buffer

    // From its offset on.
    Bytes read() const;
};

struct VertexFetch {
    player::Topology topology = player::Topology::Points;
    std::string topologyName;
    std::vector<FetchedAttribute> attributes;
    std::map<std::uint32_t, VertexStream> streams;
    VertexStream indices;    // its stride is 0 if the draw is not indexed
    bool cutsStrips = false; // at the highest index
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::int32_t baseVertex = 0;
    std::uint32_t instances = 1;
    std::uint32_t firstInstance = 0;

    bool indexed() const { return indices.stride != 0; }
    // The first `most` of one instance, as far as those bytes of `indices` reach.
    std::vector<std::int64_t> vertices(ByteView indexBytes, std::size_t most) const;
};

// The replay must stand before the draw. Throws NoMesh if only the driver knows.
VertexFetch vertexFetchOf(Replayer& replayer, std::uint32_t draw);
// The draw once more, but only so many of its vertices and instances.
void drawPart(Replayer& replayer, std::uint32_t draw, const VertexFetch& fetch,
              std::uint32_t vertices, std::uint32_t instances);

// From a D3D_PRIMITIVE_TOPOLOGY, which numbers a D3DPRIMITIVETYPE alike.
player::Topology topologyOf(std::uint32_t number);
std::uint32_t primitivesIn(player::Topology topology, std::uint32_t vertices);

} // namespace stillframe::d3d
