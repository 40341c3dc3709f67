// What a replay changes in the program's calls on any driver. An exported program has the same
// changes. Any thread.
#pragma once

#include "wrappers/vk/calls/catalog.h"

namespace stillframe::vk {

// Of a watched member that is no handle. With `resumed`, a pass keeps what its attachments hold.
std::uint64_t adaptedValue(const Member& member, std::uint64_t value, bool resumed);
// Once it has been decoded.
void adaptStructure(const Type& type, void* structure);
// A call that makes an object, or that is recorded.
void adaptCall(const Command& command, void* arguments, Arena& arena);
void addUsage(VkBufferCreateInfo& info, VkBufferUsageFlags usage);

// The SPIR-V that a structure holds, if any.
std::span<const std::uint32_t> shaderIn(const Type& type, const void* structure);
// Throws WireError if it is no SPIR-V.
bool followsAddresses(std::span<const std::uint32_t> shader);

// What a pool needs to hold just that set.
struct SetRoom {
    SetRoom(Key set, const Catalog& catalog);

    std::vector<VkDescriptorPoolSize> sizes;
    VkDescriptorPoolCreateFlags flags = 0;
    std::uint32_t inlineBlocks = 0;
};

} // namespace stillframe::vk
