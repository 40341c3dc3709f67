#include "wrappers/vk/capture/tracking/open_buffers.h"

namespace stillframe::vk {

void OpenBuffer::add(Device& device, CommandBuffer& buffer) {
    auto* handle = handleOf<VkCommandBuffer>(buffer.handle);
    OpenBuffer& place = placeOf(handle);
    if (VkCommandBuffer none = nullptr; place.handle.compare_exchange_strong(none, handle)) {
        place.tracked = &buffer;
        place.device = &device;
    }
}

void OpenBuffer::remove(VkCommandBuffer handle) {
    placeOf(handle).handle.compare_exchange_strong(handle, nullptr);
}

std::pair<Device&, CommandBuffer*> commandBufferOf(VkCommandBuffer handle) {
    if (const OpenBuffer& place = OpenBuffer::placeOf(handle); place.handle == handle)
        return {*place.device, place.tracked};
    Device& device = deviceOf(handle);
    const std::lock_guard lock(device.mutex);
    return {device, device.find<CommandBuffer>(VK_OBJECT_TYPE_COMMAND_BUFFER, handle).get()};
}

} // namespace stillframe::vk
