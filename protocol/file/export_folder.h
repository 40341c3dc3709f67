// The folder of an exported program. Nothing in it is replaced but what an earlier export wrote,
// and nobody has changed since. One thread at a time. Throws std::runtime_error.
#pragma once

#include "protocol/data/wire.h"

#include <filesystem>

namespace stillframe::protocol {

class ExportFolder {
public:
    // Only checks that it is new, empty, or an earlier export.
    explicit ExportFolder(std::filesystem::path path);

    // The first call clears the folder. The name is a player's or a server's, so it is checked.
    void add(const std::string& name, ByteView bytes);

private:
    std::vector<std::filesystem::path> ownFiles() const;

    std::filesystem::path m_path;
    bool m_begun = false;
};

} // namespace stillframe::protocol
