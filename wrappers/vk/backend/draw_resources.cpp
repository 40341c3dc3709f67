#include "wrappers/vk/backend/draw_resources.h"

#include "wrappers/vk/replay/bound_sets.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

using protocol::ImageAspect;
using protocol::StageId;

void addAttachments(std::vector<TargetImage>& all, const Catalog& catalog, const Pass& pass,
                    const Pass::Subpass& subpass) {
    const auto add = [&](std::uint32_t attachment, std::string slot, std::uint32_t output,
                         ImageAspect aspect, VkImageAspectFlags needed) {
        if (attachment >= pass.attachments.size())
            return;
        const VkImageViewCreateInfo& view = catalog.view(pass.attachments[attachment].view);
        const VkImageSubresourceRange& range = view.subresourceRange;
        if ((aspectMaskOf(view.format) & needed) != 0)
            all.push_back({std::move(slot),
                           {imageKey(view.image), range.baseMipLevel, range.baseArrayLayer},
                           output,
                           aspect,
                           subpass.viewMask != 0 ? std::uint32_t(std::bit_width(subpass.viewMask))
                                                 : pass.layers});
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

player::Binding bindingOf(const Use& use, StageId stage, std::uint32_t set,
                          const Catalog& catalog) {
    player::Binding binding{stage, fmt::format("set{}.{}[{}]", set, use.binding, use.element),
                            idOf(use.resource), use.reads, use.writes};
    if (use.view != 0 && use.writes) {
        const VkImageSubresourceRange& range = catalog.view(use.view).subresourceRange;
        binding.mip = int(range.baseMipLevel);
        if (range.layerCount == 1 && catalog.image(use.resource).extent.depth == 1)
            binding.layer = int(range.baseArrayLayer);
    }
    return binding;
}

void bindSets(std::map<std::uint32_t, std::vector<Use>>& sets, const SetBinding& binding,
              const Catalog& catalog) {
    for (std::uint32_t at = 0; at < binding.sets.size(); ++at) {
        const std::uint64_t set = wordOf(binding.sets[at]);
        sets[binding.first + at] = set != 0 ? usesOfSet(set, catalog) : std::vector<Use>();
    }
    for (const VkWriteDescriptorSet& write : binding.pushed) {
        std::vector<Use>& uses = sets[binding.first];
        std::erase_if(uses, [&](const Use& use) {
            return use.binding == write.dstBinding &&
                   use.element - write.dstArrayElement < write.descriptorCount;
        });
        addUsesOf(write, catalog, uses);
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

void BoundResources::follow(const StoredCall& call) {
    if (!call.command().has(Trait::SetsState))
        return;
    Arena arena;
    const auto bindVertices = [&](const auto& bind) {
        for (std::uint32_t at = 0; at < bind.bindingCount; ++at)
            m_buffers[fmt::format("vertices{}", bind.firstBinding + at)] =
                bufferKey(bind.pBuffers[at]);
    };
    Translator asStored;
    if (const SetBinding binding = setBindingOf(call.command(), call.decode(arena, asStored));
        !binding.points.empty()) {
        for (const VkPipelineBindPoint point : binding.points)
            bindSets(m_sets[point], binding, m_file.catalog());
    } else if (call.is(args::CmdBindVertexBuffers::entry)) {
        bindVertices(call.as<args::CmdBindVertexBuffers>(arena));
    } else if (call.is(args::CmdBindVertexBuffers2::entry)) {
        bindVertices(call.as<args::CmdBindVertexBuffers2>(arena));
    } else if (call.is(args::CmdBindIndexBuffer::entry)) {
        m_buffers["indices"] = bufferKey(call.as<args::CmdBindIndexBuffer>(arena).buffer);
    }
}

std::vector<player::Binding> BoundResources::at(player::DrawId draw) {
    std::vector<player::Binding> all;
    if (draw == 0)
        return all;
    const player::Draw& span = m_survey.draws[draw];
    const bool draws = span.kind == player::DrawKind::Geometry;
    for (const TargetImage& target : targetsOf(m_file, m_survey, draw))
        all.push_back(
            {.stage = StageId::OM,
             .slot = target.slot,
             .resource = idOf(target.place.image),
             .reads = target.slot == "source",
             .writes = target.slot != "source",
             .mip = int(target.place.mip),
             .layer = target.layers == 1 ? std::optional(int(target.place.layer)) : std::nullopt,
             .aspect = target.aspect});
    if (!draws && span.kind != player::DrawKind::Dispatch)
        return all;

    if (const std::size_t begin = m_survey.places[draw].commandsBegin;
        m_position > span.begin || m_position <= begin) {
        m_position = begin;
        m_sets.clear();
        m_buffers.clear();
    }
    for (; m_position < span.begin; ++m_position)
        follow(m_file.calls()[m_position]);
    for (const auto& [slot, buffer] : m_buffers)
        if (draws && buffer.number != 0)
            all.push_back({StageId::IA, slot, idOf(buffer), true});
    const StageId stage = draws ? StageId::PS : StageId::CS;
    for (const auto& [set, uses] : m_sets[m_file.calls()[span.begin].command().bindPoint().value_or(
             VK_PIPELINE_BIND_POINT_GRAPHICS)])
        for (const Use& use : uses)
            all.push_back(bindingOf(use, stage, set, m_file.catalog()));
    Arena arena;
    UseFinder own(m_file.catalog());
    m_file.calls()[span.begin].decode(arena, own);
    for (const Use& use : own.uses)
        all.push_back({draws ? StageId::IA : StageId::CS, "arguments", idOf(use.resource), true});
    return all;
}

} // namespace stillframe::vk
