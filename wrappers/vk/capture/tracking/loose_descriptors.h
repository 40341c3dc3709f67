// The descriptors that a program keeps in buffers. Their bytes are the driver's own, and mean
// nothing in another process, so a capture holds what each was made from.
#pragma once

#include "wrappers/vk/capture/tracking/device.h"

namespace stillframe::vk {

// `run` makes the call, with the arguments as they then are. It takes the device's lock.
void getDescriptor(Device& device, args::GetDescriptorEXT& call, const std::function<void()>& run);

// Those whose objects are all there, oldest first. It needs the device's lock.
std::vector<std::shared_ptr<LooseDescriptor>> liveDescriptors(const Device& device);

} // namespace stillframe::vk
