// Gets a wrapper into a program by way of the dynamic loader. Any thread.
#pragma once

#include "base/os/environment.h"
#include "server/launch/wrappers.h"

namespace stillframe::server::launch {

// The loader splits LD_PRELOAD at spaces and colons, and expands what follows a dollar sign.
bool suitsPreload(const std::filesystem::path& path);

// Sets the variables that its manifest lists. Throws if the library is missing, or can be given no
// safe name.
void addWrapper(os::Environment& environment, const Wrapper& wrapper);

} // namespace stillframe::server::launch
