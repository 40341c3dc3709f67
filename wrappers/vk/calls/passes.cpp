#include "wrappers/vk/calls/passes.h"

#include "wrappers/vk/calls/formats.h"
#include <tuple>

namespace stillframe::vk {
namespace {

// What is neither loaded nor cleared stays as it was on most drivers, and a program may count on
// that. But it is not entitled to.
bool loads(VkAttachmentLoadOp operation) {
    return operation == VK_ATTACHMENT_LOAD_OP_LOAD;
}

bool stores(VkAttachmentStoreOp operation) {
    return operation != VK_ATTACHMENT_STORE_OP_DONT_CARE;
}

Pass commonPartOf(const auto& info) {
    Pass pass;
    for (const auto& one : listOf(info.pAttachments, info.attachmentCount)) {
        const VkImageAspectFlags aspects = aspectMaskOf(one.format);
        const bool hasStencil = (aspects & VK_IMAGE_ASPECT_STENCIL_BIT) != 0;
        const bool hasOther = aspects != VK_IMAGE_ASPECT_STENCIL_BIT;
        pass.attachments.push_back(
            {0, (hasOther && loads(one.loadOp)) || (hasStencil && loads(one.stencilLoadOp)),
             (!hasOther || stores(one.storeOp)) && (!hasStencil || stores(one.stencilStoreOp)),
             one.finalLayout, one.finalLayout, one.samples != VK_SAMPLE_COUNT_1_BIT, one.loadOp,
             one.stencilLoadOp, one.initialLayout == VK_IMAGE_LAYOUT_UNDEFINED});
    }
    for (const auto& one : listOf(info.pSubpasses, info.subpassCount)) {
        Pass::Subpass& subpass = pass.subpasses.emplace_back();
        for (const auto& color : listOf(one.pColorAttachments, one.colorAttachmentCount)) {
            subpass.colors.push_back(color.attachment);
            subpass.colorLayouts.push_back(color.layout);
        }
        for (const auto& resolved : listOf(one.pResolveAttachments, one.colorAttachmentCount))
            if (resolved.attachment < pass.attachments.size())
                pass.attachments[resolved.attachment].isResolved = true;
        if (const auto* depth = one.pDepthStencilAttachment)
            std::tie(subpass.depth, subpass.depthLayout) =
                std::pair(depth->attachment, depth->layout);
    }
    return pass;
}

} // namespace

Pass outlineOf(const VkRenderPassCreateInfo& info) {
    Pass pass = commonPartOf(info);
    if (const auto* views = findInChain<VkRenderPassMultiviewCreateInfo>(
            info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO))
        for (std::uint32_t at = 0; at < std::min(views->subpassCount, info.subpassCount); ++at)
            pass.subpasses[at].viewMask = views->pViewMasks[at];
    return pass;
}

Pass outlineOf(const VkRenderPassCreateInfo2& info) {
    Pass pass = commonPartOf(info);
    for (std::uint32_t at = 0; at < info.subpassCount; ++at)
        pass.subpasses[at].viewMask = info.pSubpasses[at].viewMask;
    for (std::uint32_t at = 0; at < info.attachmentCount; ++at)
        if (const auto* stencil = findInChain<VkAttachmentDescriptionStencilLayout>(
                info.pAttachments[at].pNext,
                VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT))
            pass.attachments[at].finalStencilLayout = stencil->stencilFinalLayout;
    return pass;
}

Pass outlineOf(const VkRenderingInfo& info) {
    Pass pass{{}, {{.viewMask = info.viewMask}}, info.layerCount, info.renderArea};
    const bool resumes = pass.resumes = (info.flags & VK_RENDERING_RESUMING_BIT) != 0;
    const auto add = [&](const VkRenderingAttachmentInfo* one) {
        if (one == nullptr || wordOf(one->imageView) == 0)
            return VK_ATTACHMENT_UNUSED;
        if (one->resolveMode != VK_RESOLVE_MODE_NONE && wordOf(one->resolveImageView) != 0)
            pass.attachments.push_back(
                {.view = wordOf(one->resolveImageView), .stores = true, .isResolved = true});
        const VkAttachmentLoadOp loading = resumes ? VK_ATTACHMENT_LOAD_OP_LOAD : one->loadOp;
        pass.attachments.push_back({.view = wordOf(one->imageView),
                                    .loads = loads(loading),
                                    .stores = stores(one->storeOp),
                                    .loadOp = loading,
                                    .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_LOAD});
        return std::uint32_t(pass.attachments.size() - 1);
    };
    Pass::Subpass& only = pass.subpasses[0];
    for (const auto& color : listOf(info.pColorAttachments, info.colorAttachmentCount)) {
        only.colors.push_back(add(&color));
        only.colorLayouts.push_back(color.imageLayout);
    }
    const std::uint32_t depth = add(info.pDepthAttachment);
    const std::uint32_t stencil = add(info.pStencilAttachment);
    only.depth = std::min(depth, stencil);
    only.tested = (depth != VK_ATTACHMENT_UNUSED ? VK_IMAGE_ASPECT_DEPTH_BIT : 0) |
                  (stencil != VK_ATTACHMENT_UNUSED ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
    if (only.tested != 0)
        only.depthLayout =
            (depth < stencil ? info.pDepthAttachment : info.pStencilAttachment)->imageLayout;
    if (stencil != VK_ATTACHMENT_UNUSED)
        pass.attachments[only.depth].stencilLoadOp = pass.attachments[stencil].loadOp;
    return pass;
}

const VkRenderPassAttachmentBeginInfo* viewsGivenIn(const VkRenderPassBeginInfo& begin) {
    const auto* given = findInChain<VkRenderPassAttachmentBeginInfo>(
        begin.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    return given != nullptr && given->attachmentCount != 0 ? given : nullptr;
}

} // namespace stillframe::vk
