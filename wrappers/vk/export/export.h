// A Vulkan frame as a program in C. The player's thread.
#pragma once

#include "player/reduce/serve_reports.h"
#include "wrappers/vk/reduce/draft.h"

namespace stillframe::vk {

player::Exported exportFrame(const Draft& draft);

} // namespace stillframe::vk
