// The vertices that go into a draw.
#pragma once

#include "protocol/link/inspection_messages.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

struct VertexAttribute {
    std::string name;
    const Format* format;
    std::uint32_t stream;
    std::uint32_t offset;
    std::optional<std::uint32_t> instanceStep; // if it advances with the instances
};

struct VertexStream {
    Bytes bytes; // from its first vertex
    std::uint32_t stride = 0;
};

// How a draw of any version fetches its vertices.
struct VertexFetch {
    std::string topology; // the API's name
    std::vector<VertexAttribute> attributes;
    std::map<std::uint32_t, VertexStream> streams;
    Bytes indices;
    std::uint32_t indexSize = 0; // 0 if it is not indexed
    bool cutsStrips = false;     // at the highest index
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    std::int32_t baseVertex = 0;
    std::uint32_t instances = 1;
    std::uint32_t firstInstance = 0;
};

// The replay must stand before the draw.
VertexFetch vertexFetchOf(Replayer& replayer, std::uint32_t draw);

protocol::Mesh readMesh(Replayer& replayer, const protocol::GetMesh& request);

} // namespace stillframe::d3d
