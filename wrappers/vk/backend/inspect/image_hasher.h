// Hashes a part of an image as the replay has left it so far. The player's thread.
#pragma once

#include "wrappers/vk/replay/replayer.h"

namespace stillframe::vk {

class ImageHasher {
public:
    explicit ImageHasher(Replayer& replayer) : m_replayer(replayer) {}

    // Of an image with one sample. False if it cannot be reached in this way.
    bool start(Key key, const ImageForm& form, const Piece& which, const player::Box& part);
    std::vector<std::uint64_t> take();

private:
    void makeRoomOnHost(std::uint64_t bytes);
    void makeRoom(std::uint64_t bytes);
    void makeShader();
    void startOnGpu(VkImage image, const VkBufferImageCopy& copy, std::uint64_t bytes,
                    std::uint32_t mask);
    void fetch();

    Replayer& m_replayer;
    const Gpu& m_gpu = m_replayer.gpu();
    OwnObjects m_own{m_gpu};
    std::optional<OwnObjects> m_ofHost;
    OwnObjects::MappedBuffer m_onHost;
    std::uint64_t m_roomOnHost = 0;
    VkPipelineLayout m_layout = VK_NULL_HANDLE;
    VkPipeline m_pipeline = VK_NULL_HANDLE;
    VkDescriptorSet m_set = VK_NULL_HANDLE;
    std::optional<OwnObjects> m_ofWords;
    VkBuffer m_words = VK_NULL_HANDLE;
    std::uint64_t m_room = 0;
    std::vector<std::uint64_t> m_hashes;
    std::vector<std::size_t> m_pending; // the place of each sum among those
};

} // namespace stillframe::vk
