#include "wrappers/vk/backend/targets.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using protocol::ImageAspect;

void addAttachments(std::vector<TargetImage>& all, const Catalog& catalog, const Pass& pass,
                    const Pass::Subpass& subpass) {
    const auto add = [&](std::uint32_t attachment, std::string slot, std::uint32_t output,
                         ImageAspect aspect, VkImageAspectFlags needed) {
        if (attachment >= pass.attachments.size())
            return;
        const VkImageViewCreateInfo& view = catalog.view(pass.attachments[attachment].view);
        const VkImageSubresourceRange& range = view.subresourceRange;
        if ((aspectMaskOf(view.format) & needed & (subpass.tested | VK_IMAGE_ASPECT_COLOR_BIT)) !=
            0)
            all.push_back({std::move(slot),
                           {imageKey(view.image), range.baseMipLevel, range.baseArrayLayer},
                           output,
                           aspect,
                           subpass.viewMask != 0 ? std::uint32_t(std::bit_width(subpass.viewMask))
                                                 : pass.layers,
                           &pass.attachments[attachment],
                           aspect == ImageAspect::Color ? subpass.colorLayouts[output]
                                                        : subpass.depthLayout});
    };
    for (std::uint32_t output = 0; output < subpass.colors.size(); ++output)
        add(subpass.colors[output], fmt::format("color{}", output), output, ImageAspect::Color,
            VK_IMAGE_ASPECT_COLOR_BIT);
    add(subpass.depth, "depth", 0, ImageAspect::Depth, VK_IMAGE_ASPECT_DEPTH_BIT);
    add(subpass.depth, "stencil", 0, ImageAspect::Stencil, VK_IMAGE_ASPECT_STENCIL_BIT);
}

void addCopied(std::vector<TargetImage>& all, const auto& copy) {
    const auto placeOf = [](VkImage image, const VkImageSubresourceLayers& layers) {
        return ImagePlace{imageKey(image), layers.mipLevel, layers.baseArrayLayer};
    };
    if (copy.regionCount == 0)
        return;
    const auto& first = copy.pRegions[0];
    all.push_back(
        {(first.dstSubresource.aspectMask & VK_IMAGE_ASPECT_COLOR_BIT) != 0 ? "color0" : "depth",
         placeOf(copy.dstImage, first.dstSubresource)});
    all.push_back({"source", placeOf(copy.srcImage, first.srcSubresource)});
}

void addCleared(std::vector<TargetImage>& all, const auto& clear) {
    if (clear.rangeCount != 0)
        all.push_back(
            {"cleared",
             {imageKey(clear.image), clear.pRanges->baseMipLevel, clear.pRanges->baseArrayLayer}});
}

player::Box boxOf(const VkOffset3D& from, const VkOffset3D& to) {
    return {{std::min(from.x, to.x), std::min(from.y, to.y)},
            {std::max(from.x, to.x), std::max(from.y, to.y)}};
}

template <class Region>
player::Destination destinationOf(VkImage image, const Region& region) {
    const auto made = [&](const VkImageSubresourceLayers& part, const VkOffset3D& at,
                          const VkExtent3D& size) {
        const auto first = std::int64_t(part.baseArrayLayer) + at.z;
        return player::Destination{
            idOf(imageKey(image)), int(part.mipLevel),
            vk::boxOf({{at.x, at.y}, {size.width, size.height}}), int(first),
            int(std::min<std::int64_t>(first + std::max(part.layerCount, size.depth), INT_MAX))};
    };
    if constexpr (requires { region.imageOffset; }) {
        return made(region.imageSubresource, region.imageOffset, region.imageExtent);
    } else if constexpr (requires { region.dstOffset; }) {
        return made(region.dstSubresource, region.dstOffset, region.extent);
    } else {
        player::Destination to = made(region.dstSubresource, {}, {});
        to.box = boxOf(region.dstOffsets[0], region.dstOffsets[1]);
        return to;
    }
}

std::vector<player::Destination> regionsOf(const auto& copy) {
    std::vector<player::Destination> all;
    for (const auto& region : listOf(copy.pRegions, copy.regionCount))
        all.push_back(destinationOf(copy.dstImage, region));
    return all;
}

std::vector<player::Destination> rangesOf(const auto& clear) {
    std::vector<player::Destination> all;
    for (const VkImageSubresourceRange& range : listOf(clear.pRanges, clear.rangeCount))
        all.push_back({idOf(imageKey(clear.image)),
                       int(range.baseMipLevel),
                       {},
                       int(range.baseArrayLayer),
                       int(std::min<std::uint64_t>(
                           std::uint64_t(range.baseArrayLayer) + range.layerCount, INT_MAX))});
    return all;
}

std::vector<player::Destination> destinationsOf(const StoredCall& call) {
    Arena arena;
    switch (call.command().base) {
    case args::CmdCopyImage::entry:
        return regionsOf(call.as<args::CmdCopyImage>(arena));
    case args::CmdCopyImage2::entry:
        return regionsOf(*call.as<args::CmdCopyImage2>(arena).pCopyImageInfo);
    case args::CmdCopyBufferToImage::entry:
        return regionsOf(call.as<args::CmdCopyBufferToImage>(arena));
    case args::CmdCopyBufferToImage2::entry:
        return regionsOf(*call.as<args::CmdCopyBufferToImage2>(arena).pCopyBufferToImageInfo);
    case args::CmdBlitImage::entry:
        return regionsOf(call.as<args::CmdBlitImage>(arena));
    case args::CmdBlitImage2::entry:
        return regionsOf(*call.as<args::CmdBlitImage2>(arena).pBlitImageInfo);
    case args::CmdResolveImage::entry:
        return regionsOf(call.as<args::CmdResolveImage>(arena));
    case args::CmdResolveImage2::entry:
        return regionsOf(*call.as<args::CmdResolveImage2>(arena).pResolveImageInfo);
    case args::CmdClearColorImage::entry:
        return rangesOf(call.as<args::CmdClearColorImage>(arena));
    case args::CmdClearDepthStencilImage::entry:
        return rangesOf(call.as<args::CmdClearDepthStencilImage>(arena));
    default:
        return {};
    }
}

} // namespace

player::ResourceId idOf(Key key) {
    return {std::uint32_t(key.number >> 32), key.kind, std::uint32_t(key.number)};
}

Key keyOf(player::ResourceId id) {
    return {id.kind, std::uint64_t(id.scope) << 32 | id.number};
}

std::vector<TargetImage> targetsOf(const CaptureFile& file, const Survey& survey,
                                   player::DrawId draw) {
    std::vector<TargetImage> all;
    if (draw == 0) {
        if (const ImagePlace& shown = survey.pictures[0]; shown.image.number != 0)
            all.push_back({"color0", shown});
        return all;
    }
    if (const Survey::DrawPlace& place = survey.places.at(draw); place.pass) {
        const Pass& pass = survey.passes[*place.pass];
        addAttachments(all, file.catalog(), pass, pass.subpasses[place.subpass]);
        return all;
    }
    Arena arena;
    const StoredCall& call = file.calls()[survey.draws[draw].begin];
    if (call.is(args::CmdBlitImage::entry))
        addCopied(all, call.as<args::CmdBlitImage>(arena));
    else if (call.is(args::CmdBlitImage2::entry))
        addCopied(all, *call.as<args::CmdBlitImage2>(arena).pBlitImageInfo);
    else if (call.is(args::CmdResolveImage::entry))
        addCopied(all, call.as<args::CmdResolveImage>(arena));
    else if (call.is(args::CmdResolveImage2::entry))
        addCopied(all, *call.as<args::CmdResolveImage2>(arena).pResolveImageInfo);
    else if (call.is(args::CmdClearColorImage::entry))
        addCleared(all, call.as<args::CmdClearColorImage>(arena));
    else if (call.is(args::CmdClearDepthStencilImage::entry))
        addCleared(all, call.as<args::CmdClearDepthStencilImage>(arena));
    std::erase_if(all, [](const TargetImage& one) { return one.place.image.number == 0; });
    return all;
}

player::Box boxOf(const VkRect2D& rect) {
    const auto endOf = [](std::int64_t start, std::int64_t length) {
        return int(std::min<std::int64_t>(start + length, INT_MAX));
    };
    return {{rect.offset.x, rect.offset.y},
            {endOf(rect.offset.x, rect.extent.width), endOf(rect.offset.y, rect.extent.height)}};
}

std::vector<player::Box> areasOf(const CaptureFile& file, const Survey& survey, player::DrawId draw,
                                 const TargetImage& target) {
    const StoredCall& call = file.calls()[survey.draws[draw].begin];
    const ImageAspect aspect = target.aspect.value_or(ImageAspect::Color);
    std::vector<player::Box> areas;
    if (Arena arena; call.is(args::CmdClearAttachments::entry)) {
        const auto& clear = call.as<args::CmdClearAttachments>(arena);
        const bool named = std::ranges::any_of(
            listOf(clear.pAttachments, clear.attachmentCount), [&](const auto& one) {
                return (one.aspectMask >> int(aspect) & 1) != 0 &&
                       (aspect != ImageAspect::Color || one.colorAttachment == target.output);
            });
        for (const VkClearRect& one : listOf(clear.pRects, named ? clear.rectCount : 0))
            areas.push_back(boxOf(one.rect));
    } else if (const Pass::Attachment* one = target.attachment) {
        if ((aspect == ImageAspect::Stencil ? one->stencilLoadOp : one->loadOp) ==
            VK_ATTACHMENT_LOAD_OP_CLEAR)
            areas.push_back(boxOf(survey.passes[survey.places[draw].pass.value_or(0)].area));
    }
    for (const player::Destination& to : destinationsOf(call))
        if (target.slot != "source" && to.mip == int(target.place.mip) &&
            to.firstLayer == int(target.place.layer))
            areas.push_back(to.box);
    return areas;
}

const std::pair<const std::size_t, std::size_t>*
passEndingAt(const CaptureFile& file, const Survey& survey, std::size_t position) {
    const auto later = survey.passAt.lower_bound(position);
    return position < file.calls().size() && file.calls()[position].command().has(Trait::EndsPass)
               ? &*std::prev(later)
               : nullptr;
}

std::optional<player::Destination> destinationAt(const CaptureFile& file, const Survey& survey,
                                                 std::size_t position) {
    if (const auto* ending = passEndingAt(file, survey, position)) {
        const Pass& pass = survey.passes[ending->second];
        const auto one = std::ranges::find_if(pass.attachments, &Pass::Attachment::isResolved);
        if (one == pass.attachments.end())
            return std::nullopt;
        const VkImageViewCreateInfo& view = file.catalog().view(one->view);
        const auto layer = int(view.subresourceRange.baseArrayLayer);
        return player::Destination{idOf(imageKey(view.image)),
                                   int(view.subresourceRange.baseMipLevel), boxOf(pass.area), layer,
                                   layer + 1};
    }
    const std::vector<player::Destination> all = destinationsOf(file.calls().at(position));
    return all.empty() ? std::nullopt : std::optional(all[0]);
}

} // namespace stillframe::vk
