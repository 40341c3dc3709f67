// The name by which a wrapper goes into LD_PRELOAD. Any thread.
#pragma once

#include <filesystem>

namespace stillframe::server::launch {

// The loader splits LD_PRELOAD at spaces and colons, and expands what follows a dollar sign.
bool suitsPreload(const std::filesystem::path& path);

// Throws if the library is missing, or can be given no safe name.
std::filesystem::path preloadable(const std::filesystem::path& library);

} // namespace stillframe::server::launch
