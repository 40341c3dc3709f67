// Finds the program that the user named, and tells whether a wrapper can get into it. Any thread.
#pragma once

#include <filesystem>

namespace stillframe::server::launch {

struct Executable {
    std::filesystem::path path; // absolute
    std::string interpreter;    // a script's, or the dynamic loader
    std::string whyUnhookable;  // cause and remedy; empty if it can be hooked
    bool is32Bit = false;
    bool isScript = false;
};

// Searches as a shell does; a relative path that is not found here is tried in `workingFolder`.
// Throws if there is nothing to run.
Executable findExecutable(const std::string& name, const std::filesystem::path& workingFolder);

} // namespace stillframe::server::launch
