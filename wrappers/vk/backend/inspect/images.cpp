#include "wrappers/vk/backend/inspect/images.h"

#include "protocol/data/image_decoding.h"
#include "protocol/data/inspection_data.h"

#include <numeric>

namespace stillframe::vk {
namespace {

using protocol::ImageAspect;

constexpr std::array aspectBits{VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT,
                                VK_IMAGE_ASPECT_STENCIL_BIT};

// They differ in size, and so are shown as its mips. Empty for most formats.
std::vector<VkImageAspectFlagBits> planesOf(VkFormat format) {
    std::vector<VkImageAspectFlagBits> all = aspectsOf(format);
    all.resize(all[0] == VK_IMAGE_ASPECT_PLANE_0_BIT ? all.size() : 0);
    return all;
}

protocol::Image decoded(OwnWork& work, VkImage image, const ImageForm& form, const Piece& which,
                        ImageAspect aspect) {
    const Level level = form.level(which.aspect, which.mip);
    const Bytes bytes = work.readSlice(image, form, which);
    return protocol::decodeImage(level.format, bytes.data(), level.size.width, level.size.height,
                                 aspect);
}

// By way of an image of our own, to which the driver resolves or decompresses it.
protocol::Image converted(Replayer& replayer, VkImage image, const ImageForm& form,
                          const Piece& which) {
    const Gpu& gpu = replayer.gpu();
    const auto [width, height, depth] = form.level(which.aspect, which.mip).size;
    const VkFormat plain =
        isSrgb(form.format) ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R32G32B32A32_SFLOAT;
    ImageForm made;
    made.format = form.samples != 1 ? form.format : plain;
    made.size = {width, height, 1};
    made.mips = made.layers = 1;
    OwnWork& work = replayer.work();
    OwnObjects objects(gpu);
    VkImage own = objects.image(work.commands(), made.format, {width, height}, 1, 0);
    const VkImageSubresourceLayers from{which.aspect, which.mip, which.layer, 1};
    const VkImageSubresourceLayers to{which.aspect, 0, 0, 1};
    const VkImageResolve resolve{from, {}, to, {}, made.size};
    const auto slice = std::int32_t(which.slice);
    const VkImageBlit blit{from,
                           {{0, 0, slice}, {std::int32_t(width), std::int32_t(height), slice + 1}},
                           to,
                           {{}, {std::int32_t(width), std::int32_t(height), 1}}};
    if (form.samples != 1)
        gpu.call.CmdResolveImage(work.commands(), image, VK_IMAGE_LAYOUT_GENERAL, own,
                                 VK_IMAGE_LAYOUT_GENERAL, 1, &resolve);
    else
        gpu.call.CmdBlitImage(work.commands(), image, VK_IMAGE_LAYOUT_GENERAL, own,
                              VK_IMAGE_LAYOUT_GENERAL, 1, &blit, VK_FILTER_NEAREST);
    return decoded(work, own, made, {which.aspect}, ImageAspect::Color);
}

std::vector<Piece> storedPieces(const Gpu& gpu, const VkImageCreateInfo& info,
                                const ImagePlace& place, ImageAspect aspect) {
    const ImageForm form(info);
    std::vector<Piece> pieces;
    if (const std::optional<Piece> which = pieceOf(form, place, aspect, 0);
        which && whySamplesAreUnreadable(info, gpu.properties.limits).empty()) {
        addPieces(pieces, form, which->aspect, which->mip, which->layer);
        std::erase_if(pieces, [&](const Piece& one) {
            return form.samples == 1 && one.slice != which->slice;
        });
    }
    return pieces;
}

} // namespace

std::optional<Piece> pieceOf(const ImageForm& form, const ImagePlace& place, ImageAspect aspect,
                             std::uint32_t sample) {
    const bool hasSlices = form.size.depth > 1;
    Piece which{aspectBits.at(std::size_t(aspect)), place.mip, hasSlices ? 0 : place.layer,
                hasSlices ? place.layer : sample};
    if (const auto planes = planesOf(form.format);
        aspect == ImageAspect::Color && place.mip < planes.size())
        which = {planes[place.mip], 0, place.layer};
    if (std::ranges::count(aspectsOf(form.format), which.aspect) == 0 || which.mip >= form.mips ||
        which.layer >= form.layers || which.slice >= form.level(which.aspect, which.mip).size.depth)
        return std::nullopt;
    return which;
}

player::ImageShape shapeOf(const VkImageCreateInfo& info) {
    const ImageForm form(info);
    player::ImageShape shape{.cube = (info.flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) != 0};
    const std::vector<VkImageAspectFlagBits> planes = planesOf(form.format);
    for (std::uint32_t mip = 0; mip < (planes.empty() ? form.mips : planes.size()); ++mip) {
        const Level own = planes.empty() ? form.level(0, mip) : form.level(planes[mip], 0);
        player::ImageLevel& level = shape.levels.emplace_back(
            player::ImageLevel{int(mip),
                               {int(own.size.width), int(own.size.height)},
                               int(form.samples),
                               own.format.name});
        level.layers.resize(form.samples != 1 ? form.layers
                                              : std::max(form.layers, own.size.depth));
        std::iota(level.layers.begin(), level.layers.end(), 0);
        for (const ImageAspect aspect :
             {ImageAspect::Color, ImageAspect::Depth, ImageAspect::Stencil})
            if ((aspectMaskOf(form.format) & aspectBits.at(std::size_t(aspect))) != 0)
                level.aspects.push_back(aspect);
    }
    return shape;
}

std::optional<protocol::Image> readImage(Replayer& replayer, const Catalog& catalog,
                                         const ImagePlace& place, ImageAspect aspect,
                                         std::optional<std::uint32_t> sample) try {
    const ImageForm form(catalog.image(place.image));
    VkImage image = replayer.objects().image(place.image);
    const std::optional<Piece> found = pieceOf(form, place, aspect, sample.value_or(0));
    if (!found)
        return std::nullopt;
    const Piece& which = *found;
    const Level level = form.level(which.aspect, which.mip);
    const bool resolves = form.samples != 1 && !sample && aspect == ImageAspect::Color;
    if (!resolves && level.format.decodable() &&
        whySamplesAreUnreadable(catalog.image(place.image), replayer.gpu().properties.limits)
            .empty())
        return decoded(replayer.work(), image, form, which, aspect);
    const VkFormatFeatureFlags needed =
        form.samples != 1 ? VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT : VK_FORMAT_FEATURE_BLIT_SRC_BIT;
    if (aspect != ImageAspect::Color || (replayer.gpu().featuresOf(form.format) & needed) == 0 ||
        (form.samples != 1 && (!resolves || !level.format.decodable())))
        return std::nullopt;
    return converted(replayer, image, form, which);
} catch (const Unavailable&) {
    return std::nullopt;
}

std::optional<base::Vector4> readTexel(Replayer& replayer, const Catalog& catalog,
                                       const ImagePlace& place, ImageAspect aspect,
                                       player::Point at) try {
    const ImageForm form(catalog.image(place.image));
    std::optional<Piece> row = pieceOf(form, place, aspect, 0);
    if (!row)
        return std::nullopt;
    const Level level = form.level(row->aspect, row->mip);
    if (std::uint32_t(at.x) >= level.size.width || std::uint32_t(at.y) >= level.size.height)
        return std::nullopt;
    std::optional<protocol::Image> picture;
    if (form.samples == 1 && level.format.blockHeight == 1 && level.format.decodable()) {
        row->row = std::exchange(at.y, 0);
        row->rows = 1;
        replayer.work().read(replayer.objects().image(place.image), form, {&*row, 1},
                             [&](const Contents& part) {
                                 picture = protocol::decodeImage(level.format, part.bytes.data(),
                                                                 level.size.width, 1, aspect);
                             });
    } else {
        picture = readImage(replayer, catalog, place, aspect);
    }
    base::Vector4 texel{};
    for (std::size_t channel = 0; picture && channel < 4; ++channel)
        texel.at(channel) =
            channelValue(*picture, std::size_t(at.y) * picture->width + at.x, channel);
    return picture ? std::optional(texel) : std::nullopt;
} catch (const Unavailable&) {
    return std::nullopt;
}

Bytes readStored(Replayer& replayer, const Catalog& catalog, const ImagePlace& place,
                 ImageAspect aspect) try {
    const ImageForm form(catalog.image(place.image));
    Bytes all;
    replayer.work().read(replayer.objects().image(place.image), form,
                         storedPieces(replayer.gpu(), catalog.image(place.image), place, aspect),
                         [&](const Contents& part) {
                             for (const Piece& piece : part.pieces)
                                 all.insert(all.end(), &part.bytes[piece.offset],
                                            &part.bytes[piece.offset] + bytesOf(form, piece));
                         });
    return all;
} catch (const Unavailable&) {
    return {};
}

void writeStored(Replayer& replayer, const Catalog& catalog, const ImagePlace& place,
                 ImageAspect aspect, ByteView bytes) {
    const ImageForm form(catalog.image(place.image));
    for (const Piece& piece :
         storedPieces(replayer.gpu(), catalog.image(place.image), place, aspect)) {
        if (bytesOf(form, piece) > bytes.size())
            break;
        const ByteView own = bytes.first(bytesOf(form, piece));
        replayer.work().write(replayer.objects().image(place.image), form,
                              {0, {piece}, {own.begin(), own.end()}});
        bytes = bytes.subspan(own.size());
    }
    replayer.work().barrier();
}

} // namespace stillframe::vk
