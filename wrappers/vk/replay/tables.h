// Where a capture's buffers hold bytes that the program's driver made: descriptors, the handles of
// shader groups, and acceleration structures. Found with no driver. Plain values.
#pragma once

#include "wrappers/vk/calls/uses.h"

#include <set>

namespace stillframe::vk {

// A set in a descriptor buffer, or one region of a shader binding table.
struct Table {
    enum class Kind : std::uint8_t { Descriptors, Groups, IndirectGroups };

    Kind kind = Kind::Descriptors;
    std::uint64_t address = 0;
    std::uint64_t of = 0; // the number of the set's layout, or of the pipeline
    std::uint64_t stride = 0;
    std::uint64_t size = 0;

    auto operator<=>(const Table&) const = default;
};

struct BufferPlace {
    Key buffer;
    std::uint64_t offset = 0;
    std::uint64_t left = 0; // up to its end
};

// Of a ray tracing pipeline, with those of its libraries.
std::uint64_t groupsIn(Key pipeline, const Catalog& catalog);

class Tables {
public:
    explicit Tables(const Catalog& catalog);

    // To be shown each call in turn. `start` is that of the pass that it is in, or else its own.
    void follow(const Command& command, const void* arguments, std::span<const Use> uses,
                std::size_t position, std::size_t start, std::uint64_t pipeline);

    std::optional<BufferPlace> placeOf(std::uint64_t address) const;
    // The position of the last sfDescriptor before `position` that has those bytes.
    std::optional<std::size_t> findDescriptor(VkDescriptorType type, ByteView bytes,
                                              std::size_t position) const;

    std::map<std::size_t, std::set<Table>> readFrom; // by the pass or the dispatch that reads them
    std::map<std::size_t, std::map<std::uint32_t, Table>> setsOf; // by the draw
    std::set<std::size_t> writtenAt;                              // the copies that may write one
    std::set<Key> opaque; // buffers that hold structures or scratch, and never end alike

private:
    void followSets(const Command& command, const void* arguments);
    void followRays(const Command& command, const void* arguments, std::size_t position,
                    std::uint64_t pipeline);
    void addOpaque(std::uint64_t address);

    const Catalog& m_catalog;
    std::multimap<std::uint64_t, const Definition*> m_addressed;
    std::map<std::pair<VkDescriptorType, std::uint64_t>, std::vector<std::size_t>> m_descriptors;
    std::vector<std::uint64_t> m_descriptorBuffers;
    std::map<VkPipelineBindPoint, std::map<std::uint32_t, Table>> m_sets;
};

} // namespace stillframe::vk
