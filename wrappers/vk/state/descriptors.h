// The sets that are bound for a draw. Handles are the capture's numbers. The player's thread.
#pragma once

#include "wrappers/vk/calls/uses.h"
#include "wrappers/vk/replay/bound_sets.h"
#include "wrappers/vk/state/program.h"

namespace stillframe::vk {

struct BufferRange {
    Key buffer;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;

    // Cut to the buffer's end.
    static BufferRange within(const Catalog& catalog, Key buffer, std::uint64_t offset,
                              std::uint64_t size = VK_WHOLE_SIZE);
};

struct Descriptor {
    VkDescriptorType type{};
    Key image; // each has no number if the descriptor has none
    BufferRange range;
    std::uint64_t view = 0;
    std::uint64_t sampler = 0;
    VkImageLayout layout{};
    Bytes inlined; // of an inline uniform block
};

using Descriptors = std::map<std::uint32_t, Descriptor>; // by element

class BoundSets {
public:
    // It keeps pointers into the binding's arguments.
    void bind(const SetBinding& binding, const Catalog& catalog);

    // Those that have been written.
    Descriptors at(std::uint32_t set, std::uint32_t binding, const Catalog& catalog) const;
    // Each set with each of its bindings.
    std::set<std::pair<std::uint32_t, std::uint32_t>> written() const;
    // Then it holds only what `put` has given it.
    bool liesInBuffer(std::uint32_t set) const {
        return m_sets.contains(set) && m_sets.at(set).inBuffer;
    }
    void put(std::uint32_t set, std::uint32_t binding, std::uint32_t element, Descriptor one) {
        m_sets[set].loose[binding][element] = std::move(one);
    }

private:
    struct Set {
        const VkDescriptorSetLayoutCreateInfo* layout = nullptr;
        std::vector<std::span<const VkWriteDescriptorSet>> writes;
        std::map<std::uint32_t, std::span<const std::uint32_t>> dynamicOffsets; // by binding
        bool pushed = false;
        bool inBuffer = false;
        std::map<std::uint32_t, Descriptors> loose; // by binding
    };

    std::map<std::uint32_t, Set> m_sets;
};

} // namespace stillframe::vk
