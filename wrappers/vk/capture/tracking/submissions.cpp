#include "wrappers/vk/capture/tracking/submissions.h"

namespace stillframe::vk {
namespace {

class BatchReader {
public:
    explicit BatchReader(const Device& device) : m_device(device) {}

    // VkBindSparseInfo has the same semaphores as VkSubmitInfo.
    Batch read(const auto& info) const {
        const auto* values = findInChain<VkTimelineSemaphoreSubmitInfo>(
            info.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
        const VkTimelineSemaphoreSubmitInfo given =
            values ? *values : VkTimelineSemaphoreSubmitInfo();
        const auto waited = listOf(given.pWaitSemaphoreValues, given.waitSemaphoreValueCount);
        const auto signalled =
            listOf(given.pSignalSemaphoreValues, given.signalSemaphoreValueCount);
        Batch batch;
        for (std::uint32_t at = 0; at < info.waitSemaphoreCount; ++at)
            addWait(batch, info.pWaitSemaphores[at], at < waited.size() ? waited[at] : 0);
        for (std::uint32_t at = 0; at < info.signalSemaphoreCount; ++at)
            addStep(batch.signals, info.pSignalSemaphores[at],
                    at < signalled.size() ? signalled[at] : 0);
        if constexpr (requires { info.pCommandBuffers; })
            for (VkCommandBuffer one : listOf(info.pCommandBuffers, info.commandBufferCount))
                addCommands(batch, one);
        return batch;
    }

    Batch read(const VkSubmitInfo2& info) const {
        Batch batch;
        for (const auto& one : listOf(info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount))
            addWait(batch, one.semaphore, one.value);
        for (const auto& one : listOf(info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount))
            addStep(batch.signals, one.semaphore, one.value);
        for (const auto& one : listOf(info.pCommandBufferInfos, info.commandBufferInfoCount))
            addCommands(batch, one.commandBuffer);
        return batch;
    }

    Submission readAll(VkQueue queue, const auto& infos) const {
        Submission all{m_device.find<Queue>(VK_OBJECT_TYPE_QUEUE, queue)};
        for (const auto& info : infos)
            all.batches.push_back(read(info));
        return all;
    }

private:
    bool addStep(std::vector<Batch::Step>& steps, VkSemaphore handle, std::uint64_t value) const {
        const auto semaphore = m_device.find<Semaphore>(VK_OBJECT_TYPE_SEMAPHORE, handle);
        if (semaphore && semaphore->timeline)
            steps.emplace_back(semaphore, value);
        return semaphore && semaphore->timeline;
    }
    void addWait(Batch& batch, VkSemaphore handle, std::uint64_t value) const {
        if (!addStep(batch.waits, handle, value))
            batch.binaryWaits.push_back(handle);
    }
    void addCommands(Batch& batch, VkCommandBuffer handle) const {
        if (auto buffer = m_device.find<CommandBuffer>(VK_OBJECT_TYPE_COMMAND_BUFFER, handle))
            batch.commands.push_back(std::move(buffer));
    }

    const Device& m_device;
};

bool isMet(const Device& device, const Batch::Step& wait) {
    Semaphore& semaphore = *wait.first;
    if (semaphore.promised >= wait.second || !semaphore.alive)
        return true;
    // Another process may signal it.
    const auto ask =
        either(device.call.GetSemaphoreCounterValueKHR, device.call.GetSemaphoreCounterValue);
    std::uint64_t value = 0;
    if (ask != nullptr &&
        ask(device.handle, handleOf<VkSemaphore>(semaphore.handle), &value) == VK_SUCCESS)
        semaphore.promised = std::max(semaphore.promised, value);
    return semaphore.promised >= wait.second;
}

class LayoutFollower : public Translator {
public:
    explicit LayoutFollower(const Device& device) : m_device(device) {}

    void follow(const CommandBuffer& buffer) {
        for (const std::size_t start : buffer.layoutChanges) {
            const StoredCall call = ownCall(buffer.log.bytes().subspan(start));
            Arena arena;
            const void* arguments = call.decode(arena, *this);
            if (!call.is(args::CmdExecuteCommands::entry))
                continue;
            const auto& all = *static_cast<const args::CmdExecuteCommands*>(arguments);
            for (VkCommandBuffer one : listOf(all.pCommandBuffers, all.commandBufferCount))
                if (const auto inner =
                        m_device.find<CommandBuffer>(VK_OBJECT_TYPE_COMMAND_BUFFER, one))
                    follow(*inner);
        }
    }

    void decoded(const Type& type, void* structure) override {
        if (type.tag == VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER)
            followBarrier(*static_cast<VkImageMemoryBarrier*>(structure));
        else if (type.tag == VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2)
            followBarrier(*static_cast<VkImageMemoryBarrier2*>(structure));
        else if (type.tag == VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO)
            followPass(*static_cast<VkRenderPassBeginInfo*>(structure));
    }

private:
    void followBarrier(const auto& barrier) const {
        const auto image = m_device.find<Image>(VK_OBJECT_TYPE_IMAGE, barrier.image);
        if (image && barrier.oldLayout != barrier.newLayout)
            setLayouts(*image, barrier.subresourceRange, barrier.newLayout, barrier.newLayout);
    }

    // No barrier within it can change a layout, so its last ones may as well hold from its start.
    void followPass(const VkRenderPassBeginInfo& begin) const {
        const auto pass = m_device.find<RenderPass>(VK_OBJECT_TYPE_RENDER_PASS, begin.renderPass);
        const auto framebuffer =
            m_device.find<Framebuffer>(VK_OBJECT_TYPE_FRAMEBUFFER, begin.framebuffer);
        if (!pass || !framebuffer)
            return;
        std::vector<std::shared_ptr<ImageView>> views = framebuffer->views;
        if (const auto* given = views.empty() ? viewsGivenIn(begin) : nullptr)
            for (VkImageView view : listOf(given->pAttachments, given->attachmentCount))
                views.push_back(m_device.find<ImageView>(VK_OBJECT_TYPE_IMAGE_VIEW, view));
        for (std::size_t at = 0; at < std::min(views.size(), pass->outline.attachments.size());
             ++at) {
            if (!views[at] || !views[at]->image)
                continue;
            const Pass::Attachment& attachment = pass->outline.attachments[at];
            VkImageSubresourceRange range = views[at]->range;
            range.aspectMask = aspectMaskOf(views[at]->image->form.format);
            setLayouts(*views[at]->image, range, attachment.finalLayout,
                       attachment.finalStencilLayout);
        }
    }

    const Device& m_device;
};

} // namespace

Submission submissionOf(const Device& device, const Command& command, const void* arguments) {
    const BatchReader reader(device);
    if (command.base == args::QueueSubmit::entry) {
        const auto& call = *static_cast<const args::QueueSubmit*>(arguments);
        return reader.readAll(call.queue, listOf(call.pSubmits, call.submitCount));
    }
    if (command.base == args::QueueSubmit2::entry) {
        const auto& call = *static_cast<const args::QueueSubmit2*>(arguments);
        return reader.readAll(call.queue, listOf(call.pSubmits, call.submitCount));
    }
    if (command.base != args::QueueBindSparse::entry)
        return {};
    const auto& call = *static_cast<const args::QueueBindSparse*>(arguments);
    return reader.readAll(call.queue, listOf(call.pBindInfo, call.bindInfoCount));
}

void promise(Device& device, VkSemaphore semaphore, std::uint64_t value) {
    if (const auto tracked = device.find<Semaphore>(VK_OBJECT_TYPE_SEMAPHORE, semaphore))
        tracked->promised = std::max(tracked->promised, value);
}

std::vector<ReadyBatch> takeReady(Device& device, Submission added) {
    if (added.queue)
        std::ranges::move(added.batches, std::back_inserter(added.queue->waiting));
    const auto isReady = [&](const Batch& batch) {
        return std::ranges::all_of(batch.waits,
                                   [&](const auto& one) { return isMet(device, one); });
    };
    std::vector<ReadyBatch> ready;
    for (std::size_t before = SIZE_MAX; std::exchange(before, ready.size()) != ready.size();) {
        device.hasWaitingBatches = false;
        for (const std::shared_ptr<Queue>& queue : device.queues) {
            for (auto& waiting = queue->waiting; !waiting.empty() && isReady(waiting.front());
                 waiting.pop_front()) {
                for (const auto& [semaphore, value] : waiting.front().signals)
                    semaphore->promised = std::max(semaphore->promised, value);
                ready.push_back({queue, std::move(waiting.front())});
            }
            if (!queue->waiting.empty())
                device.hasWaitingBatches = true;
        }
    }
    return ready;
}

void setLayouts(Image& image, VkImageSubresourceRange range, VkImageLayout main,
                VkImageLayout stencil) {
    // A view of a 3D image may call its slices layers.
    if (image.form.layers == 1)
        range.baseArrayLayer = 0;
    const auto endOf = [](std::uint32_t first, std::uint32_t count, std::uint32_t all) {
        return std::uint32_t(std::min<std::uint64_t>(std::uint64_t(first) + count, all));
    };
    const bool hasStencil = (aspectMaskOf(image.form.format) & VK_IMAGE_ASPECT_STENCIL_BIT) != 0;
    const bool setsMain = range.aspectMask != VK_IMAGE_ASPECT_STENCIL_BIT;
    const bool setsStencil = !hasStencil || (range.aspectMask & VK_IMAGE_ASPECT_STENCIL_BIT) != 0;
    for (std::uint32_t mip = range.baseMipLevel;
         mip < endOf(range.baseMipLevel, range.levelCount, image.form.mips); ++mip) {
        for (std::uint32_t layer = range.baseArrayLayer;
             layer < endOf(range.baseArrayLayer, range.layerCount, image.form.layers); ++layer) {
            auto& layouts = image.layoutsAt(mip, layer);
            layouts = {setsMain ? main : layouts[0], setsStencil ? stencil : layouts[1]};
        }
    }
}

void applyLayouts(Device& device, const Batch& batch) {
    LayoutFollower follower(device);
    for (const std::shared_ptr<CommandBuffer>& buffer : batch.commands)
        follower.follow(*buffer);
}

} // namespace stillframe::vk
