// Pointers that a driver ignores may hold anything, and which those are may depend on more than the
// structure that they lie in. rules.txt has the simpler ones.
#pragma once

#include "wrappers/vk/capture/tracking/device.h"

namespace stillframe::vk {

// The arguments, or a copy that can be stored. It needs the device's lock unless the command is
// recorded into a command buffer.
const void* withoutIgnoredPointers(const Device& device, const Command& command,
                                   const void* arguments, Arena& arena);

// A copy of the chain up to the structure with that tag, which it returns and which may then be
// changed. Null, and nothing is changed, if there is none or one before it is unknown.
void* ownLink(const void*& chain, VkStructureType tag, Arena& arena);

template <class Structure>
Structure* ownInChain(const void*& chain, VkStructureType tag, Arena& arena) {
    return static_cast<Structure*>(ownLink(chain, tag, arena));
}

} // namespace stillframe::vk
