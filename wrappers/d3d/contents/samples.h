// From what a shader of Direct3D 9 reads of a texel back to the texel. Any thread.
#pragma once

#include "wrappers/d3d/contents/format.h"

namespace stillframe::d3d {

using Sample = std::array<float, 4>;

// False for blocks, palettes and depth.
bool followsFromSamples(const Format& format);
// Unused bits, and channels that would give that sample already, stay as they are.
void storeSample(const Format& format, const Sample& sample, std::uint8_t* texel);

} // namespace stillframe::d3d
