// Writes the DXBC containers in which shaders of model 4 and 5 come. Any thread.
#pragma once

#include "wrappers/d3d/calls/call.h"

namespace stillframe::d3d {

constexpr std::size_t dxbcHeaderTokens = 8;

constexpr std::uint32_t tagOf(const char (&name)[5]) {
    return name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24;
}

using Tokens = std::vector<std::uint32_t>;

// One value that a stage takes or gives.
struct Semantic {
    static constexpr std::uint32_t noRegister = UINT32_MAX; // as for a depth, or a coverage

    std::string name;
    std::uint32_t index = 0;
    std::uint32_t system = 0; // a D3D_NAME
    std::uint32_t type = 3;   // a D3D_REGISTER_COMPONENT_TYPE
    std::uint32_t place = 0;  // its register
    std::uint32_t mask = 15;
    std::uint32_t stream = 0;
};

// `program` starts with the version, and lacks its length.
Bytes makeContainer(Tokens program, const std::vector<Semantic>& inputs,
                    const std::vector<Semantic>& outputs);

// With only the chunks that a driver reads. Anything else than a container stays as it is.
Bytes withoutDebugChunks(ByteView container);

} // namespace stillframe::d3d
