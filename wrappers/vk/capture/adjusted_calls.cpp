#include "wrappers/vk/capture/adjusted_calls.h"

#include "wrappers/vk/capture/ignored_pointers.h"

namespace stillframe::vk {
namespace {

// A view's usage, and an imageless framebuffer's, must follow that of the image.
VkImageUsageFlags widened(VkImageUsageFlags usage) {
    return (usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) != 0
               ? usage
               : usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
}

bool keepsAddress(const Device& device, const VkBufferCreateInfo& info) {
    return device.keepsAddresses &&
           ((usageOf(info) & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0 ||
            mayHoldStructures(device, info));
}

const VkBufferCreateInfo* adjusted(const Device& device, const VkBufferCreateInfo* given,
                                   Arena& arena) {
    VkBufferCreateInfo* info = arena.copyOf(given);
    const VkBufferUsageFlags added =
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
        (mayHoldStructures(device, *given) ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0);
    info->usage |= added;
#ifdef VK_KHR_maintenance5
    if (auto* wide = ownInChain<VkBufferUsageFlags2CreateInfoKHR>(
            info->pNext, VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR, arena))
        wide->usage |= added;
#endif
    if (keepsAddress(device, *info))
        info->flags |= VK_BUFFER_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT;
    return info;
}

const VkImageCreateInfo* adjusted(const Device& /*device*/, const VkImageCreateInfo* given,
                                  Arena& arena) {
    VkImageCreateInfo* info = arena.copyOf(given);
    info->usage = usageGivenToDriver(*given);
    if (auto* stencil = ownInChain<VkImageStencilUsageCreateInfo>(
            info->pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO, arena))
        stencil->stencilUsage |= info->usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    return info;
}

const VkImageViewCreateInfo* adjusted(const Device& device, const VkImageViewCreateInfo* given,
                                      Arena& arena) {
    VkImageViewCreateInfo* info = arena.copyOf(given);
    if (auto* own = ownInChain<VkImageViewUsageCreateInfo>(
            info->pNext, VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, arena)) {
        const std::lock_guard lock(device.mutex);
        if (const auto image = device.find<Image>(VK_OBJECT_TYPE_IMAGE, info->image);
            image && image->copiable)
            own->usage = widened(own->usage);
    }
    return info;
}

const VkFramebufferCreateInfo* adjusted(const Device& /*device*/,
                                        const VkFramebufferCreateInfo* given, Arena& arena) {
    VkFramebufferCreateInfo* info = arena.copyOf(given);
    if (auto* images = ownInChain<VkFramebufferAttachmentsCreateInfo>(
            info->pNext, VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO, arena)) {
        auto* all = arena.copyOf(images->pAttachmentImageInfos, images->attachmentImageInfoCount);
        for (auto& image : listOf(all, images->attachmentImageInfoCount))
            image.usage = widened(image.usage);
        images->pAttachmentImageInfos = all;
    }
    return info;
}

const VkSwapchainCreateInfoKHR* adjusted(const Device& device,
                                         const VkSwapchainCreateInfoKHR* given, Arena& arena) {
    VkSwapchainCreateInfoKHR* info = arena.copyOf(given);
    if (canBeCopiedFrom(device, *info))
        info->imageUsage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    return info;
}

const VkMemoryAllocateInfo* adjusted(const Device& device, const VkMemoryAllocateInfo* given,
                                     Arena& arena) {
    VkMemoryAllocateInfo* info = arena.copyOf(given);
    constexpr auto tag = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO;
    if (!device.keepsAddresses && !device.tracesRays)
        return info;
    if (device.tracesRays && findInChain<VkBaseInStructure>(info->pNext, tag) == nullptr) {
        const VkMemoryAllocateFlagsInfo none{tag, info->pNext};
        info->pNext = arena.copyOf(&none);
    }
    auto* flags = ownInChain<VkMemoryAllocateFlagsInfo>(info->pNext, tag, arena);
    if (flags == nullptr)
        return info;
    // Any may come to hold an acceleration structure.
    if (device.tracesRays)
        flags->flags |= VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
    if (device.keepsAddresses && (flags->flags & VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT) != 0)
        flags->flags |= VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT;
    return info;
}

template <class Question>
const Question* adjustedQuestion(const Device& device, const Question* given, Arena& arena) {
    Question* question = arena.copyOf(given);
    question->pCreateInfo = adjusted(device, question->pCreateInfo, arena);
    return question;
}

template <class Arguments>
void* adjustedCall(const Device& device, void* arguments, Arena& arena) {
    Arguments* call = arena.copyOf(static_cast<Arguments*>(arguments));
    if constexpr (requires { call->pCreateInfo; })
        call->pCreateInfo = adjusted(device, call->pCreateInfo, arena);
    else if constexpr (requires { call->pAllocateInfo; })
        call->pAllocateInfo = adjusted(device, call->pAllocateInfo, arena);
    else
        call->pInfo = adjustedQuestion(device, call->pInfo, arena);
    return call;
}

} // namespace

void* adjusted(const Device& device, const Command& command, void* arguments, Arena& arena) {
    switch (command.base) {
    case args::CreateBuffer::entry:
        return adjustedCall<args::CreateBuffer>(device, arguments, arena);
    case args::CreateImage::entry:
        return adjustedCall<args::CreateImage>(device, arguments, arena);
    case args::CreateImageView::entry:
        return adjustedCall<args::CreateImageView>(device, arguments, arena);
    case args::CreateFramebuffer::entry:
        return adjustedCall<args::CreateFramebuffer>(device, arguments, arena);
    case args::CreateSwapchainKHR::entry:
        return adjustedCall<args::CreateSwapchainKHR>(device, arguments, arena);
    case args::AllocateMemory::entry:
        return adjustedCall<args::AllocateMemory>(device, arguments, arena);
    case args::GetDeviceBufferMemoryRequirements::entry:
        return adjustedCall<args::GetDeviceBufferMemoryRequirements>(device, arguments, arena);
    case args::GetDeviceImageMemoryRequirements::entry:
        return adjustedCall<args::GetDeviceImageMemoryRequirements>(device, arguments, arena);
    default:
        return arguments;
    }
}

bool mayHoldStructures(const Device& device, const VkBufferCreateInfo& info) {
    return device.tracesRays &&
           (usageOf(info) & VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR) != 0;
}

bool askForRepeatableAddresses(VkDeviceCreateInfo& info, Arena& arena) {
    const auto ask = [](auto* features) {
        if (features == nullptr || features->bufferDeviceAddress == VK_FALSE)
            return false;
        features->bufferDeviceAddressCaptureReplay = VK_TRUE;
        return true;
    };
    return ask(ownInChain<VkPhysicalDeviceVulkan12Features>(
               info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, arena)) ||
           ask(ownInChain<VkPhysicalDeviceBufferDeviceAddressFeatures>(
               info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
               arena));
}

// Whoever else has a shared image has made it with the same usage, and would no longer match.
VkImageUsageFlags usageGivenToDriver(const VkImageCreateInfo& info) {
    const auto* shared = findInChain<VkExternalMemoryImageCreateInfo>(
        info.pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO);
    return (shared != nullptr && shared->handleTypes != 0) ||
                   info.tiling == VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT
               ? info.usage
               : widened(info.usage);
}

bool canBeCopiedFrom(const Device& device, const VkSwapchainCreateInfoKHR& info) {
    return (device.usageOfSurface(info.surface) & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0;
}

std::uint64_t replayAddressOf(const Device& device, const args::CreateBuffer& call) {
    const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                         *call.pBuffer};
    const auto ask = either(device.call.GetBufferOpaqueCaptureAddressKHR,
                            device.call.GetBufferOpaqueCaptureAddress);
    return keepsAddress(device, *call.pCreateInfo) ? ask(device.handle, &info) : 0;
}

std::uint64_t replayAddressOf(const Device& device, const args::AllocateMemory& call) {
    Arena arena;
    const auto* flags =
        findInChain<VkMemoryAllocateFlagsInfo>(adjusted(device, call.pAllocateInfo, arena)->pNext,
                                               VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO);
    if (flags == nullptr ||
        (flags->flags & VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT) == 0)
        return 0;
    const VkDeviceMemoryOpaqueCaptureAddressInfo info{
        VK_STRUCTURE_TYPE_DEVICE_MEMORY_OPAQUE_CAPTURE_ADDRESS_INFO, nullptr, *call.pMemory};
    return either(device.call.GetDeviceMemoryOpaqueCaptureAddressKHR,
                  device.call.GetDeviceMemoryOpaqueCaptureAddress)(device.handle, &info);
}

} // namespace stillframe::vk
