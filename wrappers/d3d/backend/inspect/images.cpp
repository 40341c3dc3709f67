#include "wrappers/d3d/backend/inspect/images.h"

#include <numeric>

namespace stillframe::d3d {

ImagePlace placeOf(const Shape& shape, const player::Subresource& image) {
    const auto mip = std::uint32_t(image.mip);
    const auto layer = std::uint32_t(image.layer);
    return shape.depth > 1 ? ImagePlace{mip, layer} : ImagePlace{layer * shape.mips + mip, 0};
}

player::Subresource imageAt(Ref resource, const Shape& shape, ImagePlace place) {
    return {idOf(resource), int(place.subresource % shape.mips),
            int(place.subresource / shape.mips + place.slice)};
}

player::Size sizeOf(const Shape& shape, std::uint32_t subresource) {
    return {int(shape.atMip(shape.width, subresource)),
            int(shape.atMip(shape.height, subresource))};
}

player::ImageShape levelsOf(const Shape& shape) {
    using enum protocol::ImageAspect;
    std::vector aspects{shape.format->find('D') != nullptr ? Depth : Color};
    if (shape.format->find('S') != nullptr)
        aspects.push_back(Stencil);
    player::ImageShape all{.cube = shape.kind == "TextureCube"};
    for (std::uint32_t mip = 0; mip < shape.mips && !shape.isBuffer(); ++mip) {
        std::vector<int> layers(std::size_t(shape.layers) * shape.atMip(shape.depth, mip));
        std::iota(layers.begin(), layers.end(), 0);
        all.levels.push_back({int(mip), sizeOf(shape, mip), int(shape.samples), shape.format->name,
                              std::move(layers), aspects});
    }
    return all;
}

const Shape* imageShapeOf(Objects& objects, const RenderTarget& target) {
    const Object* object = target.resource ? objects.find(objects.refOf(target.resource)) : nullptr;
    const Shape* shape =
        object != nullptr && object->resource ? &object->resource->shape() : nullptr;
    return shape != nullptr && !shape->isBuffer() && shape->format->blockBytes != 0 ? shape
                                                                                    : nullptr;
}

std::optional<player::Subresource> imageOf(Objects& objects, const RenderTarget& target) {
    const Shape* shape = imageShapeOf(objects, target);
    if (shape == nullptr)
        return std::nullopt;
    player::Subresource image =
        imageAt(objects.refOf(target.resource), *shape, {target.subresource, target.slice});
    image.viewFormat = target.format != nullptr ? target.format->value : 0;
    return image;
}

const RenderTarget& chosenTarget(Objects& objects, const RenderTargets& targets,
                                 const player::TargetChoice& choice) {
    const bool hasColor = !choice.depthOnly && choice.output < targets.colors.size() &&
                          imageShapeOf(objects, targets.colors[choice.output]) != nullptr;
    return hasColor ? targets.colors[choice.output] : targets.depth;
}

player::Target describeTarget(Objects& objects, const RenderTargets& targets,
                              const player::TargetChoice& choice) {
    const RenderTarget& chosen = chosenTarget(objects, targets, choice);
    const Shape* shape = imageShapeOf(objects, chosen);
    if (shape == nullptr)
        return {};
    player::Target target{.output = choice.output,
                          .image = imageOf(objects, chosen).value_or(player::Subresource()),
                          .size = sizeOf(*shape, chosen.subresource),
                          .multisampled = shape->samples > 1,
                          .layers = chosen.layers > 1 ? int(chosen.layers) : 0,
                          .hasColor = &chosen != &targets.depth};
    if (const Shape* depth = imageShapeOf(objects, targets.depth)) {
        const auto bitsOf = [&](char name) {
            const Channel* channel = depth->format->find(name);
            return channel != nullptr ? int(channel->bits) : 0;
        };
        target.depthSize = sizeOf(*depth, targets.depth.subresource);
        target.depthBits = bitsOf('D');
        target.stencilBits = bitsOf('S');
    }
    return target;
}

player::Attachments attachmentsOf(Objects& objects, const RenderTargets& targets) {
    player::Attachments all;
    for (std::uint32_t slot = 0; slot < targets.colors.size(); ++slot)
        if (const auto image = imageOf(objects, targets.colors[slot]))
            all.colors.push_back({slot, *image, targets.colors[slot].layers > 1});
    if (const auto image = imageOf(objects, targets.depth))
        all.depth = {0, *image, targets.depth.layers > 1};
    return all;
}

} // namespace stillframe::d3d
