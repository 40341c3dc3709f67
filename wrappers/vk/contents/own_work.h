// A command buffer and a staging buffer of our own on a queue family, for the layer and the player.
// One thread at a time, which must also have the queue to itself.
#pragma once

#include "wrappers/vk/contents/sample_copier.h"

#include <deque>

namespace stillframe::vk {

class OwnWork {
public:
    using Sink = std::function<void(Contents&)>;
    // Of the depth or colour, and of the stencil.
    using LayoutsOf = std::function<std::array<VkImageLayout, 2>(const Piece&)>;

    // It gives up waiting after `patience` nanoseconds, and is then of no further use.
    OwnWork(const DeviceAccess& device, std::uint32_t family, std::uint64_t patience);

    void useQueue(VkQueue queue) { m_queue = queue; }
    bool isOpen() const { return m_open; }
    // A new one starts after all that was submitted before.
    VkCommandBuffer commands();
    void barrier();
    // Submits any commands, and waits for all that the queue has been given. It waits for those
    // binary semaphores first, and leaves them signalled.
    void finish(std::span<const VkSemaphore> borrowed = {});
    // Drops any commands.
    void abandon() { m_open = false; }
    // Of the images by which it has copied samples. The GPU must have finished with them.
    void freeSampleImages() { m_samples.clear(); }

    void read(VkBuffer buffer, std::uint64_t offset, std::uint64_t size, const Sink& sink);
    // Without `layouts`, the image's is GENERAL.
    void read(VkImage image, const ImageForm& form, std::span<const Piece> pieces, const Sink& sink,
              const LayoutsOf& layouts = {});
    // The bytes of one slice, with no gaps. `which` has no rows.
    Bytes readSlice(VkImage image, const ImageForm& form, const Piece& which,
                    const LayoutsOf& layouts = {});
    std::uint64_t digest(VkBuffer buffer, std::uint64_t size);
    std::uint64_t digest(VkImage image, const ImageForm& form, std::span<const Piece> pieces,
                         const LayoutsOf& layouts = {});

    // These may finish the commands so far, and leave new ones open.
    void write(VkBuffer buffer, std::uint64_t offset, ByteView bytes);
    void write(VkImage image, const ImageForm& form, const Contents& contents);

private:
    SampleCopier& samplesOf(const ImageForm& form);
    void copyToStaging(VkImage image, const ImageForm& form, std::span<const Piece> pieces);
    std::uint32_t stage(ByteView bytes);
    void changeLayouts(VkImage image, const ImageForm& form, std::span<const Piece> pieces,
                       const LayoutsOf& layouts, bool back);

    const DeviceAccess& m_device;
    const Functions& m_call = m_device.call;
    std::uint64_t m_patience;
    OwnObjects m_own{m_device};
    std::deque<SampleCopier> m_samples;
    VkQueue m_queue = VK_NULL_HANDLE;
    VkCommandPool m_pool = VK_NULL_HANDLE;
    VkCommandBuffer m_commands = VK_NULL_HANDLE;
    VkFence m_fence = VK_NULL_HANDLE;
    VkBuffer m_buffer = VK_NULL_HANDLE;
    std::uint8_t* m_staging = nullptr;
    std::uint64_t m_staged = 0;
    bool m_open = false;
    bool m_stuck = false;
};

} // namespace stillframe::vk
