// What one call binds to a pipeline's sets, whichever of its versions it is. Plain values.
#pragma once

#include "wrappers/vk/calls/api.h"

namespace stillframe::vk {

struct SetBinding {
    std::vector<VkPipelineBindPoint> points; // empty if the call binds no set
    VkPipelineLayout layout{};
    std::uint32_t first = 0;
    // It has one of these three.
    std::span<const VkDescriptorSet> sets;
    std::span<const VkWriteDescriptorSet> pushed;
    std::span<const std::uint32_t> buffers; // positions among the descriptor buffers
    const VkDeviceSize* offsets = nullptr;  // in those
    std::span<const std::uint32_t> dynamicOffsets;
};

// It points into the arguments.
SetBinding setBindingOf(const Command& command, const void* arguments);

} // namespace stillframe::vk
