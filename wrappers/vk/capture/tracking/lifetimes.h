// Follows the making, binding, changing and destroying of a program's objects. Any thread.
#pragma once

#include "wrappers/vk/capture/tracking/device.h"

namespace stillframe::vk {

// Once the driver has a handle back, it may give it to another thread.
void trackBefore(Device& device, const Command& command, const void* arguments);
// Of a call that has succeeded, as the program made it.
void trackAfter(Device& device, const Command& command, const void* arguments);

// The memory that a call maps, unmaps or frees, if it does one of those.
VkDeviceMemory memoryMappedBy(const Command& command, const void* arguments);
VkDeviceMemory memoryUnmappedBy(const Command& command, const void* arguments);

} // namespace stillframe::vk
