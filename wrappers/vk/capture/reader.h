// Reads a program's buffers and images on its own queues, and leaves them as they were. It lives
// for one call of the program's, under the device's lock.
#pragma once

#include "protocol/data/image.h"
#include "wrappers/vk/capture/tracking/submissions.h"

namespace stillframe::vk {

// A driver's compiler may have been destroyed by then.
inline std::atomic<bool> processIsEnding;

class Reader {
public:
    // `next` is about to be submitted. It must not have been handed to `takeReady` yet.
    explicit Reader(Device& device, const Submission& next = {});

    Device& device() const { return m_device; }
    // Waits for all that can run. False if some of it lies on a queue that is held up.
    bool drain();

    // These return why they cannot, or nothing.
    std::string read(const Buffer& buffer, std::uint64_t offset, std::uint64_t size,
                     const OwnWork::Sink& sink);
    std::string read(Image& image, const OwnWork::Sink& sink);
    std::optional<std::uint64_t> digest(const Buffer& buffer);
    // Of each layer and aspect that holds anything.
    void digest(Image& image, const std::function<void(const Piece&, std::uint64_t)>& sink);
    std::optional<protocol::Image> picture(Image& image, std::uint32_t mip, std::uint32_t layer);

    // Whether the program can write its texels itself.
    static bool isOfHost(const Image& image);
    static bool isWhollyDefined(const Image& image);

private:
    using Work = std::function<void(OwnWork&)>;

    std::string onQueue(Queue& queue, const Work& work);
    std::string onAnyQueue(const Resource& resource, const Work& work);
    void readOnHost(const Image& image, const OwnWork::Sink& sink);

    Device& m_device;
    std::vector<const Queue*> m_heldUp;
    std::shared_ptr<Queue> m_next;
    std::vector<VkSemaphore> m_nextWaits;
};

} // namespace stillframe::vk
