// The side of a view that is about the draw's targets.
#include "wrappers/vk/backend/inspect/bindings.h"
#include "wrappers/vk/calls/formats.h"

#include <fmt/format.h>

namespace stillframe::vk {

using protocol::ImageAspect;

const std::vector<TargetImage>& View::targets() {
    if (m_targets)
        return *m_targets;
    std::vector<TargetImage> all = targetsOf(m_file, m_survey, draw());
    for (TargetImage& one : all)
        if (!one.aspect)
            one.aspect = ImageAspect(
                std::countr_zero(aspectMaskOf(m_catalog.image(one.place.image).format)));
    if (m_survey.draws[draw()].kind == player::DrawKind::Dispatch)
        for (const BoundDescriptor& one : descriptorsInUse(*this, false))
            if (one.writes && one.held.image.number != 0) {
                const VkImageSubresourceRange& range =
                    m_catalog.view(one.held.view).subresourceRange;
                all.push_back({fmt::format("color{}", all.size()),
                               {one.held.image, range.baseMipLevel, range.baseArrayLayer},
                               std::uint32_t(all.size()),
                               ImageAspect::Color});
            }
    return m_targets.emplace(std::move(all));
}

const TargetImage* View::findTarget(const player::TargetChoice& choice, ImageAspect aspect) {
    for (const TargetImage& one : targets())
        if (one.aspect == aspect && one.slot != "source" &&
            (aspect != ImageAspect::Color || (one.output == choice.output && !choice.depthOnly)))
            return &one;
    return nullptr;
}

std::optional<player::Destination> View::destination() {
    return destinationAt(m_file, m_survey, m_moment.position);
}

std::vector<player::NamedImage> View::namedImages() {
    std::vector<player::NamedImage> all;
    for (const TargetImage& target : targets())
        all.push_back({target.slot, subresourceOf(target.place), target.aspect});
    return all;
}

player::Attachments View::attachments() {
    player::Attachments all;
    for (const TargetImage& one : targets()) {
        const player::Attachment attached{one.output, subresourceOf(one.place), one.layers > 1};
        if (one.slot == "source")
            continue;
        if (one.aspect == ImageAspect::Color)
            all.colors.push_back(attached);
        else if (!all.depth)
            all.depth = attached;
    }
    return all;
}

player::Target View::target(const player::TargetChoice& choice) {
    player::Target target{choice.output};
    // The colour comes last, since it decides.
    for (const ImageAspect aspect :
         {ImageAspect::Stencil, ImageAspect::Depth, ImageAspect::Color}) {
        const TargetImage* one = findTarget(choice, aspect);
        if (one == nullptr)
            continue;
        const ImageForm form(m_catalog.image(one->place.image));
        const Level level = form.level(1 << int(aspect), one->place.mip);
        target.image = subresourceOf(one->place);
        target.size = {int(level.size.width), int(level.size.height)};
        target.multisampled = form.samples != 1;
        target.layers = one->layers > 1 ? int(one->layers) : 0;
        target.hasColor = aspect == ImageAspect::Color;
        if (!target.hasColor) {
            target.depthSize = target.size;
            (aspect == ImageAspect::Depth ? target.depthBits : target.stencilBits) =
                int(level.format.channels.at(0).bits);
        }
    }
    return target;
}

protocol::PixelValue View::pixel(const player::TargetChoice& choice, player::Point at) {
    protocol::PixelValue value;
    for (const ImageAspect aspect : {ImageAspect::Color, ImageAspect::Depth, ImageAspect::Stencil})
        if (const TargetImage* one = findTarget(choice, aspect))
            addPixel(
                value,
                {one->place.image, one->place.mip, one->place.layer + choice.layer.value_or(0)},
                aspect, at);
    return value;
}

player::Standing View::standing() {
    if (m_backend.switchesOff(draw()))
        return player::Standing::Skipped;
    const std::optional<std::size_t> condition = m_survey.places[draw()].condition;
    const bool heeds =
        state().program != nullptr ||
        m_file.calls()[m_survey.draws[draw()].begin].is(args::CmdClearAttachments::entry);
    if (!condition || !heeds)
        return player::Standing::Runs;
    Arena arena;
    const auto& info = *m_file.calls()[*condition]
                            .as<args::CmdBeginConditionalRenderingEXT>(arena)
                            .pConditionalRenderingBegin;
    const bool isZero =
        bytesOf(BufferRange::within(m_catalog, bufferKey(info.buffer), info.offset, 4)) == Bytes(4);
    return isZero == ((info.flags & VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT) != 0)
               ? player::Standing::Runs
               : player::Standing::HeldBack;
}

std::vector<player::ResourceId> View::storedImages() {
    std::vector<player::ResourceId> all;
    if (state().stages.empty() || state().stores())
        for (const BoundDescriptor& one : descriptorsInUse(*this, false))
            if (one.writes && one.held.image.number != 0)
                all.push_back(idOf(one.held.image));
    return all;
}

bool View::writesDepthOrStencil() {
    return std::ranges::any_of(targets(), [&](const TargetImage& one) {
        return one.aspect != ImageAspect::Color && accessTo(*this, one).writes;
    });
}

player::Fill View::fill(const player::TargetChoice& choice) {
    player::Fill all;
    for (const ImageAspect aspect : {ImageAspect::Color, ImageAspect::Depth, ImageAspect::Stencil})
        if (const TargetImage* one = findTarget(choice, aspect))
            std::ranges::copy(areasOf(m_file, m_survey, draw(), *one),
                              std::back_inserter(all.areas));
    return all;
}

bool View::accepts(const protocol::Experiment& change) {
    DrawState changed = state();
    if (!vk::change(changed, change, m_catalog))
        return false;
    prober().require(changed);
    return true;
}

} // namespace stillframe::vk
