#include "wrappers/vk/contents/own_objects.h"

namespace stillframe::vk {

std::optional<std::uint32_t> DeviceAccess::memoryType(std::uint32_t types,
                                                      VkMemoryPropertyFlags wanted,
                                                      VkMemoryPropertyFlags needed) const {
    constexpr VkMemoryPropertyFlags special =
        VK_MEMORY_PROPERTY_PROTECTED_BIT | VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD;
    for (const VkMemoryPropertyFlags flags : {wanted | needed, needed})
        for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type)
            if ((types >> type & 1) != 0 &&
                (memory.memoryTypes[type].propertyFlags & (flags | special)) == flags)
                return type;
    return std::nullopt;
}

VkDeviceMemory DeviceAccess::allocate(const VkMemoryRequirements& needs,
                                      VkMemoryPropertyFlags wanted, const void* chain,
                                      VkMemoryPropertyFlags needed) const {
    VkDeviceMemory made = VK_NULL_HANDLE;
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    // The program may hold most of the best heap.
    for (std::uint32_t types = needs.memoryTypeBits; result == VK_ERROR_OUT_OF_DEVICE_MEMORY;) {
        const std::optional<std::uint32_t> type = memoryType(types, wanted, needed);
        if (!type)
            break;
        const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, chain, needs.size,
                                        *type};
        result = call.AllocateMemory(handle, &info, nullptr, &made);
        types &= ~(1U << *type);
    }
    check(result, "allocating " + std::to_string(needs.size) + " bytes");
    return made;
}

void makeGeneral(const DeviceAccess& device, VkCommandBuffer commands, VkImage image,
                 VkFormat format) {
    const VkImageMemoryBarrier barrier{
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        nullptr,
        0,
        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        VK_IMAGE_LAYOUT_UNDEFINED,
        VK_IMAGE_LAYOUT_GENERAL,
        VK_QUEUE_FAMILY_IGNORED,
        VK_QUEUE_FAMILY_IGNORED,
        image,
        {aspectMaskOf(format), 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
    device.call.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                   VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                                   &barrier);
}

OwnObjects::~OwnObjects() {
    for (; !m_undo.empty(); m_undo.pop_back())
        m_undo.back()();
}

VkImage OwnObjects::image(VkCommandBuffer commands, VkFormat format, VkExtent2D size,
                          std::uint32_t samples, VkImageUsageFlags usage) {
    const Functions& call = m_device.call;
    VkImage image =
        make(call.CreateImage, call.DestroyImage,
             {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
              nullptr,
              0,
              VK_IMAGE_TYPE_2D,
              format,
              {size.width, size.height, 1},
              1,
              1,
              VkSampleCountFlagBits(samples),
              VK_IMAGE_TILING_OPTIMAL,
              usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs{};
    call.GetImageMemoryRequirements(m_device.handle, image, &needs);
    VkDeviceMemory memory =
        keep(m_device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), call.FreeMemory);
    check(call.BindImageMemory(m_device.handle, image, memory, 0), "vkBindImageMemory");
    makeGeneral(m_device, commands, image, format);
    return image;
}

VkImageView OwnObjects::view(VkImage image, VkFormat format, VkImageAspectFlags aspects) {
    return make(m_device.call.CreateImageView, m_device.call.DestroyImageView,
                {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                 nullptr,
                 0,
                 image,
                 VK_IMAGE_VIEW_TYPE_2D,
                 format,
                 {},
                 {aspects, 0, 1, 0, 1}});
}

OwnObjects::MappedBuffer OwnObjects::buffer(std::uint64_t size, VkBufferUsageFlags usage,
                                            bool onHost) {
    const Functions& call = m_device.call;
    MappedBuffer made{make(call.CreateBuffer, call.DestroyBuffer,
                           {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size, usage})};
    VkMemoryRequirements needs{};
    call.GetBufferMemoryRequirements(m_device.handle, made.handle, &needs);
    const VkMemoryAllocateFlagsInfo addressed{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                              VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const void* chain =
        (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0 ? &addressed : nullptr;
    VkDeviceMemory memory =
        keep(onHost ? m_device.allocate(needs, VK_MEMORY_PROPERTY_HOST_CACHED_BIT, chain,
                                        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                            VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
                    : m_device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, chain),
             call.FreeMemory);
    check(call.BindBufferMemory(m_device.handle, made.handle, memory, 0), "vkBindBufferMemory");
    if (onHost)
        check(call.MapMemory(m_device.handle, memory, 0, VK_WHOLE_SIZE, 0,
                             reinterpret_cast<void**>(&made.bytes)),
              "vkMapMemory");
    return made;
}

} // namespace stillframe::vk
