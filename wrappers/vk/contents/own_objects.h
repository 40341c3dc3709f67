// Objects that the layer or the player makes for itself on a device. They last as long as this
// does, which must be until the GPU has finished with them. One thread at a time.
#pragma once

#include "wrappers/vk/calls/formats.h"

#include <functional>

namespace stillframe::vk {

struct DeviceAccess {
    VkDevice handle = VK_NULL_HANDLE;
    Functions call{};
    VkPhysicalDeviceMemoryProperties memory{};

    // The first of those types that has the wanted flags, or else that has the needed ones.
    std::optional<std::uint32_t> memoryType(std::uint32_t types, VkMemoryPropertyFlags wanted,
                                            VkMemoryPropertyFlags needed = 0) const;
    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted,
                            const void* chain = nullptr, VkMemoryPropertyFlags needed = 0) const;
};

// From whatever it held, to the layout GENERAL.
void makeGeneral(const DeviceAccess& device, VkCommandBuffer commands, VkImage image,
                 VkFormat format);

class OwnObjects {
public:
    struct MappedBuffer {
        VkBuffer handle{};
        std::uint8_t* bytes = nullptr;
    };

    explicit OwnObjects(const DeviceAccess& device) : m_device(device) {}
    ~OwnObjects();
    OwnObjects(const OwnObjects&) = delete;
    OwnObjects& operator=(const OwnObjects&) = delete;

    template <class Info, class Handle>
    Handle make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                            Handle*),
                void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                const std::type_identity_t<Info>& info) {
        Handle made{};
        check(create(m_device.handle, &info, nullptr, &made), "making an object of Stillframe's");
        return keep(made, destroy);
    }
    template <class Handle>
    Handle keep(Handle made,
                void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
        m_undo.emplace_back([=, device = m_device.handle] { destroy(device, made, nullptr); });
        return made;
    }

    // Of one layer and mip. It can be copied from and to, and is in the layout GENERAL once those
    // commands have run.
    VkImage image(VkCommandBuffer commands, VkFormat format, VkExtent2D size, std::uint32_t samples,
                  VkImageUsageFlags usage);
    VkImageView view(VkImage image, VkFormat format, VkImageAspectFlags aspects);
    // With `onHost`, it is mapped and coherent.
    MappedBuffer buffer(std::uint64_t size, VkBufferUsageFlags usage, bool onHost);

private:
    const DeviceAccess& m_device;
    std::vector<std::function<void()>> m_undo;
};

} // namespace stillframe::vk
