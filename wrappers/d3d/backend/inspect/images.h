// Direct3D's resources and targets, as the core counts them.
#pragma once

#include "player/resources.h"
#include "wrappers/d3d/replay/objects.h"
#include "wrappers/d3d/state/targets.h"

namespace stillframe::d3d {

inline player::ResourceId idOf(Ref ref) {
    return {0, std::uint32_t(classOf(ref)), ref >> 4};
}
inline Ref refOf(player::ResourceId id) {
    return makeRef(id.number, ObjectClass(id.kind));
}

// Where one image lies in its resource.
struct ImagePlace {
    std::uint32_t subresource;
    std::uint32_t slice;
};

ImagePlace placeOf(const Shape& shape, const player::Subresource& image);
player::Subresource imageAt(Ref resource, const Shape& shape, ImagePlace place);
player::Size sizeOf(const Shape& shape, std::uint32_t subresource);
player::ImageShape levelsOf(const Shape& shape);

// Null unless the target is an image of the capture's. Direct3D 9's format NULL has none.
const Shape* imageShapeOf(Objects& objects, const RenderTarget& target);
std::optional<player::Subresource> imageOf(Objects& objects, const RenderTarget& target);

// Its colour, or else the depth.
const RenderTarget& chosenTarget(Objects& objects, const RenderTargets& targets,
                                 const player::TargetChoice& choice);
player::Target describeTarget(Objects& objects, const RenderTargets& targets,
                              const player::TargetChoice& choice);
player::Attachments attachmentsOf(Objects& objects, const RenderTargets& targets);

} // namespace stillframe::d3d
