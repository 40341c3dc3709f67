// Gives a replay's buffers and images their memory. The player's thread.
#pragma once

#include "wrappers/vk/replay/gpu.h"
#include "wrappers/vk/replay/survey.h"

namespace stillframe::vk {

struct Unplaced {
    const Definition* definition;
    std::uint64_t handle;
    bool sharesMemory; // with others of the same, at its offset
};

// Returns whether each buffer whose address the program had asked for has that one again.
bool place(const Gpu& gpu, const Catalog& catalog, const std::vector<Unplaced>& all);

} // namespace stillframe::vk
