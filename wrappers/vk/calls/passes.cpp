#include "wrappers/vk/calls/passes.h"

#include "wrappers/vk/calls/formats.h"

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
             one.finalLayout, one.finalLayout, one.samples != VK_SAMPLE_COUNT_1_BIT});
    }
    for (const auto& one : listOf(info.pSubpasses, info.subpassCount)) {
        Pass::Subpass& subpass = pass.subpasses.emplace_back();
        for (const auto& color : listOf(one.pColorAttachments, one.colorAttachmentCount))
            subpass.colors.push_back(color.attachment);
        if (one.pDepthStencilAttachment != nullptr)
            subpass.depth = one.pDepthStencilAttachment->attachment;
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
    Pass pass{{}, {{.viewMask = info.viewMask}}, info.layerCount};
    const bool resumes = (info.flags & VK_RENDERING_RESUMING_BIT) != 0;
    const auto add = [&](const VkRenderingAttachmentInfo* one) {
        if (one == nullptr || wordOf(one->imageView) == 0)
            return VK_ATTACHMENT_UNUSED;
        if (one->resolveMode != VK_RESOLVE_MODE_NONE && wordOf(one->resolveImageView) != 0)
            pass.attachments.push_back({wordOf(one->resolveImageView), false, true});
        pass.attachments.push_back(
            {wordOf(one->imageView), resumes || loads(one->loadOp), stores(one->storeOp)});
        return std::uint32_t(pass.attachments.size() - 1);
    };
    Pass::Subpass& only = pass.subpasses[0];
    for (const auto& color : listOf(info.pColorAttachments, info.colorAttachmentCount))
        only.colors.push_back(add(&color));
    const std::uint32_t depth = add(info.pDepthAttachment);
    only.depth = std::min(depth, add(info.pStencilAttachment));
    return pass;
}

const VkRenderPassAttachmentBeginInfo* viewsGivenIn(const VkRenderPassBeginInfo& begin) {
    const auto* given = findInChain<VkRenderPassAttachmentBeginInfo>(
        begin.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    return given != nullptr && given->attachmentCount != 0 ? given : nullptr;
}

} // namespace stillframe::vk
