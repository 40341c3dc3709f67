// The replay's objects, by the capture's numbers. Each is made when it is first needed, and lasts
// as long as the player. Every image stays in the layout GENERAL. The player's thread.
#pragma once

#include "wrappers/vk/replay/gpu.h"
#include "wrappers/vk/replay/survey.h"

namespace stillframe::vk {

// An object or a function that a replay must do without. Its message is a clause that says why.
class Unavailable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Objects {
public:
    // Buffers and images are all made at once, with `work` left open.
    Objects(const CaptureFile& file, const Survey& survey, const Gpu& gpu, OwnWork& work);

    // With `resumed`, a render pass keeps what its attachments hold.
    std::uint64_t operator()(Key key, bool resumed = false);
    VkImage image(Key key) { return handleOf<VkImage>((*this)(key)); }
    VkBuffer buffer(Key key) { return handleOf<VkBuffer>((*this)(key)); }

    std::optional<Key> keyOf(std::uint64_t handle) const;

    // The arguments as the replay's driver is to get them.
    void* translate(const StoredCall& call, Arena& arena, VkCommandBuffer into = VK_NULL_HANDLE,
                    bool resumed = false);
    void invoke(const StoredCall& call, void* arguments) const;
    // Throws Unavailable unless what the program's driver wrote to buffers means the same here.
    void requireSameDriver() const;

private:
    struct Made {
        std::uint64_t handle = 0;
        std::string whyNot = "it is made from itself";
    };

    std::uint64_t make(const Definition& definition, bool resumed);
    void adjust(const Definition& definition, const Command& command, void* arguments,
                Arena& arena);
    void checkShader(std::span<const std::uint32_t> words) const;
    void checkStructure(const Definition& definition, std::uint64_t handle) const;
    std::uint64_t makeSet(const args::SfDefineSet& set, Key key);

    const Catalog& m_catalog;
    const Gpu& m_gpu;
    std::array<std::unordered_map<Key, Made, Key::Hash>, 2> m_made;
    bool m_addressesHold = true;
};

} // namespace stillframe::vk
