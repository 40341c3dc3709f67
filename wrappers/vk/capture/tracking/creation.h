// Keeps how each object was made. Used under the device's lock.
#pragma once

#include "wrappers/vk/capture/tracking/device.h"

namespace stillframe::vk {

// For any command that has the trait Creates.
void trackCreation(Device& device, const Command& command, const void* arguments);
void trackSwapchainImages(Device& device, const args::GetSwapchainImagesKHR& call);

} // namespace stillframe::vk
