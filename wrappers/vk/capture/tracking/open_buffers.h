// The command buffers that are being recorded, found by their handles with no lock and no call.
// Any thread. The program lets only one thread at a time use a buffer, and so its place here.
#pragma once

#include "wrappers/vk/capture/tracking/device.h"

namespace stillframe::vk {

struct OpenBuffer {
    std::atomic<VkCommandBuffer> handle = nullptr;
    CommandBuffer* tracked = nullptr;
    Device* device = nullptr;

    // It may hold another buffer, or none.
    static OpenBuffer& placeOf(VkCommandBuffer handle) {
        constexpr int bits = 10;
        static constinit std::array<OpenBuffer, 1 << bits> all;
        return all[wordOf(handle) * 0x9E3779B97F4A7C15 >> (64 - bits)];
    }
    // Does nothing while another buffer has its place.
    static void add(Device& device, CommandBuffer& buffer);
    static void remove(VkCommandBuffer handle);
};

// It takes a lock only for one that has no place. Null if it is not known.
std::pair<Device&, CommandBuffer*> commandBufferOf(VkCommandBuffer handle);

} // namespace stillframe::vk
