// The values of a replay's images. The player's thread.
#pragma once

#include "wrappers/vk/replay/replayer.h"

namespace stillframe::vk {

// With no rows. Empty if the image has no such part.
std::optional<Piece> pieceOf(const ImageForm& form, const ImagePlace& place,
                             protocol::ImageAspect aspect, std::uint32_t sample);
player::ImageShape shapeOf(const VkImageCreateInfo& info);

// The replay must be settled. A layer of a 3D image is a slice. With no `sample`, colour is
// resolved, and depth is that of the first. Empty if the driver offers no way.
std::optional<protocol::Image> readImage(Replayer& replayer, const Catalog& catalog,
                                         const ImagePlace& place, protocol::ImageAspect aspect,
                                         std::optional<std::uint32_t> sample = {});

// One texel of that picture.
std::optional<base::Vector4> readTexel(Replayer& replayer, const Catalog& catalog,
                                       const ImagePlace& place, protocol::ImageAspect aspect,
                                       player::Point at);
// Its bytes, sample after sample. Empty if the driver offers no way.
Bytes readStored(Replayer& replayer, const Catalog& catalog, const ImagePlace& place,
                 protocol::ImageAspect aspect);
void writeStored(Replayer& replayer, const Catalog& catalog, const ImagePlace& place,
                 protocol::ImageAspect aspect, ByteView bytes);

} // namespace stillframe::vk
