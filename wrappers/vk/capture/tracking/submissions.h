// Follows what the queues are given: which batches can run, and the layouts that they leave. A
// batch may wait for a timeline that nobody has signalled yet, and then holds up its queue. Used
// under the device's lock.
#pragma once

#include "wrappers/vk/capture/tracking/device.h"

namespace stillframe::vk {

struct Submission {
    std::shared_ptr<Queue> queue; // null if the call is no submit
    std::vector<Batch> batches;
};

struct ReadyBatch {
    std::shared_ptr<Queue> queue;
    Batch batch;
};

// Of vkQueueSubmit, its second version, or vkQueueBindSparse.
Submission submissionOf(const Device& device, const Command& command, const void* arguments);
void promise(Device& device, VkSemaphore semaphore, std::uint64_t value);

// Takes the batches that need nothing more from the program, in an order in which they can run.
// Their layouts are left to `applyLayouts`.
std::vector<ReadyBatch> takeReady(Device& device, Submission added = {});
void applyLayouts(Device& device, const Batch& batch);
void setLayouts(Image& image, VkImageSubresourceRange range, VkImageLayout main,
                VkImageLayout stencil);

} // namespace stillframe::vk
