// What only a shader can read, in Direct3D 10 and 11: single samples, and the blocks of BC6H and
// BC7. The device keeps its state. Each is empty if the device will not do it.
#pragma once

#include "player/geometry.h"
#include "wrappers/d3d/contents/resource.h"

namespace stillframe::d3d {

// The first `count` samples. `format` is the texture's, or a view's.
std::vector<protocol::Image> loadSamples(IUnknown* texture, std::uint32_t subresource,
                                         const Format& format, protocol::ImageAspect aspect,
                                         std::uint32_t count);
// One slice of `texture`, given its stored bytes.
std::vector<protocol::Image> loadBlocks(IUnknown* texture, const Format& format, player::Size size,
                                        ByteView blocks);

} // namespace stillframe::d3d
