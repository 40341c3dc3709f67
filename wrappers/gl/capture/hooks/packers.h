// For each command, a function of its signature that hands its arguments to `intercept`. Constant
// but for the slots; any thread.
#pragma once

#include "wrappers/gl/calls/command.h"

// What the stubs jump through. Each starts as the command's packer.
extern "C" void* stillframeSlots[];

namespace stillframe::gl {

// The commands that have a stub; they come before the pseudo commands.
extern const std::size_t entryCount;

void* packerOf(Id id);

} // namespace stillframe::gl
