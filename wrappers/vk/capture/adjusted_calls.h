// The few things that the driver is told beyond what the program said, so that a capture can be
// taken later: that buffers and images may be copied from, and that addresses must be repeatable.
// Any thread.
#pragma once

#include "wrappers/vk/capture/tracking/device.h"

namespace stillframe::vk {

// The arguments, or an adjusted copy.
void* adjusted(const Device& device, const Command& command, void* arguments, Arena& arena);
// False if the device cannot be asked for repeatable addresses, or the program uses none.
bool askForRepeatableAddresses(VkDeviceCreateInfo& info, Arena& arena);

// It then gets an address, whether or not the program wants one.
bool mayHoldStructures(const Device& device, const VkBufferCreateInfo& info);
VkImageUsageFlags usageGivenToDriver(const VkImageCreateInfo& info);
bool canBeCopiedFrom(const Device& device, const VkSwapchainCreateInfoKHR& info);

// 0 if it has none.
std::uint64_t replayAddressOf(const Device& device, const args::CreateBuffer& call);
std::uint64_t replayAddressOf(const Device& device, const args::AllocateMemory& call);

} // namespace stillframe::vk
