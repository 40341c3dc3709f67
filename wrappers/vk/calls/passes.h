// Render passes of either version, and dynamic rendering, in one form. Plain values.
#pragma once

#include "wrappers/vk/calls/api.h"

namespace stillframe::vk {

struct Pass {
    struct Attachment {
        std::uint64_t view = 0; // known only once the pass is begun
        bool loads = false;     // in any of its aspects
        bool stores = false;    // in all of them
        VkImageLayout finalLayout = VK_IMAGE_LAYOUT_UNDEFINED;
        VkImageLayout finalStencilLayout = VK_IMAGE_LAYOUT_UNDEFINED;
        bool multisampled = false; // known only for a render pass
        VkAttachmentLoadOp loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
        VkAttachmentLoadOp stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
        bool startsUndefined = false; // by its layout
        bool isResolved = false;      // to, from another
    };
    // Positions among the attachments, or VK_ATTACHMENT_UNUSED.
    struct Subpass {
        std::vector<std::uint32_t> colors;
        std::uint32_t depth = VK_ATTACHMENT_UNUSED;
        std::uint32_t viewMask = 0;
        VkImageAspectFlags tested =
            VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT; // at most
        std::vector<VkImageLayout> colorLayouts;
        VkImageLayout depthLayout = VK_IMAGE_LAYOUT_UNDEFINED;
    };

    std::vector<Attachment> attachments;
    std::vector<Subpass> subpasses;
    std::uint32_t layers = 1;
    VkRect2D area{};
    bool resumes = false;
    std::uint64_t number = 0; // of its render pass; 0 for dynamic rendering
};

Pass outlineOf(const VkRenderPassCreateInfo& info);
Pass outlineOf(const VkRenderPassCreateInfo2& info);
Pass outlineOf(const VkRenderingInfo& info);

// Null unless the framebuffer has no images of its own.
const VkRenderPassAttachmentBeginInfo* viewsGivenIn(const VkRenderPassBeginInfo& begin);

} // namespace stillframe::vk
