// The player's own shaders for Direct3D 10 and 11. They are written as tokens, since Wine's
// compiler lacks what they need.
#pragma once

#include "wrappers/d3d/backend/shaders/container.h"
#include "wrappers/d3d/contents/format.h"

#include <dxgiformat.h>

namespace stillframe::d3d {

// A target of that format holds whatever a shader writes to one of that encoding.
DXGI_FORMAT wideFormat(Encoding encoding);

Bytes whitePixelCode();
// Covers the target with the first three vertices of no buffer.
Bytes coveringVertexCode();
// Gives each pixel that texel of texture 0, or that sample of its first layer if it has several.
Bytes texelLoadingCode(Encoding encoding, std::uint32_t samples, std::uint32_t sample);

constexpr const char* passedSemantic = "VALUE";
// A geometry shader that passes on each of those values as a `passedSemantic` of four components.
Bytes passingGeometryCode(const std::vector<Semantic>& values, std::uint32_t corners,
                          bool adjacent);

} // namespace stillframe::d3d
