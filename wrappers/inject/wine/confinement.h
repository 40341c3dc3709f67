// The sandbox of Direct3D's player (docs/security.md). Wine's server opens files and sockets for
// its processes, so confining the player alone would achieve nothing. Here it gets a server of its
// own, by way of a prefix that is an overlay of the user's. The process must have one thread.
#pragma once

#include <filesystem>
#include <vector>

namespace stillframe::inject {

struct Confinement {
    std::filesystem::path prefix;
    std::vector<std::filesystem::path> writable; // files or folders, which exist
    std::vector<std::filesystem::path> needed;   // it is of no use unless these can still be read

    // For this process and its children. Does nothing where the kernel does not allow all of it.
    void enterIfPossible() const;
};

} // namespace stillframe::inject
