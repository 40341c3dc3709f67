// The DXBC containers in which shaders of model 4 and 5 come: reads them, and writes them.
#pragma once

#include "wrappers/d3d/calls/call.h"

namespace stillframe::d3d {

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

struct ShaderFacts {
    std::vector<Semantic> inputs;
    std::vector<Semantic> outputs;
    bool isGeometry = false;
    bool discards = false;
    bool testsEarly = false;
    std::uint32_t corners = 0; // of the primitives that a geometry or a hull shader makes

    bool writes(std::uint32_t place) const;
};

// With no code, or a damaged one, little is known.
ShaderFacts factsOf(ByteView code);

// `program` starts with the version, and lacks its length.
Bytes makeContainer(Tokens program, const std::vector<Semantic>& inputs,
                    const std::vector<Semantic>& outputs);

} // namespace stillframe::d3d
