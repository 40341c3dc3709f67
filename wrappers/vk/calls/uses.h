// Which images and buffers a call may read or write. One thread at a time.
#pragma once

#include "wrappers/vk/calls/catalog.h"

namespace stillframe::vk {

struct Use {
    Key resource;
    bool reads = false;
    bool writes = false;
    bool discards = false; // what it held is of no account from here on
    bool drops = false;    // what is written is not kept
    std::uint64_t view = 0;
    // Of a buffer.
    std::uint64_t offset = 0;
    std::uint64_t size = VK_WHOLE_SIZE;
    // Of a descriptor.
    std::uint32_t binding = 0;
    std::uint32_t element = 0;
};

void addUsesOf(const VkWriteDescriptorSet& write, const Catalog& catalog, std::vector<Use>& into);
// Of its image, if it has one.
std::optional<Use> useOf(const args::SfDescriptor& descriptor, const Catalog& catalog);
std::vector<Use> usesOfSet(std::uint64_t set, const Catalog& catalog);

// To be shown a call as it is decoded, with numbers for its handles, and then to `finish` it.
class UseFinder : public Translator {
public:
    explicit UseFinder(const Catalog& catalog) : m_catalog(catalog) {}

    std::uint64_t value(const Member& member, std::uint64_t value) override;
    void decoded(const Type& type, void* structure) override;
    void finish(const Command& command, const void* arguments);

    // Both grow until they are cleared. A set's own uses are not among the first.
    std::vector<Use> uses;
    std::vector<std::uint64_t> sets;

private:
    void narrowWrite(std::uint64_t offset, std::uint64_t size);
    void narrowToRegions(const auto& copy);

    const Catalog& m_catalog;
};

} // namespace stillframe::vk
