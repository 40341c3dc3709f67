// What descriptor sets hold. Used under the device's lock.
#pragma once

#include "wrappers/vk/capture/tracking/device.h"

namespace stillframe::vk {

void describeLayout(SetLayout& layout, const VkDescriptorSetLayoutCreateInfo& info);
void allocateSets(Device& device, const args::AllocateDescriptorSets& call);
void updateSets(Device& device, const args::UpdateDescriptorSets& call);

// The writes that a template and its data stand for.
std::span<VkWriteDescriptorSet> writesOf(const UpdateTemplate& pattern, const void* data,
                                         VkDescriptorSet set, Arena& arena);

// A call of sfDefineSet, with the driver's handles. Descriptors of objects that are gone are left
// out. So are those that a capture cannot hold, which `whyMissing` is then told.
args::SfDefineSet contentsOf(const Device& device, const DescriptorSet& set, Arena& arena,
                             std::string& whyMissing);

} // namespace stillframe::vk
