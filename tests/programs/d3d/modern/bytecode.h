// The smallest shaders of the stages that Wine's compiler lacks, as tokens. They take and give the
// three values of the usual vertex shader.
#pragma once

#include "tests/programs/d3d/scene.h"

namespace scenes {

using Tokens = std::vector<DWORD>;

// Swaps red and blue.
Tokens geometryCode();
// Divides each edge of a triangle in two.
Tokens hullCode();
Tokens domainCode();
// Stores the second constant to the texel of its thread.
Tokens computeCode();

} // namespace scenes
