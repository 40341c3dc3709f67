#include "wrappers/inject/wine/peer.h"

#include <filesystem>
#include <fstream>
#include <netinet/in.h>

namespace stillframe::inject {
namespace {

namespace fs = std::filesystem;

// As /proc names it: socket:[INODE]
std::string farEndOf(int socket) {
    sockaddr_in near{};
    sockaddr_in far{};
    socklen_t size = sizeof near;
    ::getsockname(socket, reinterpret_cast<sockaddr*>(&near), &size);
    ::getpeername(socket, reinterpret_cast<sockaddr*>(&far), &size);
    std::ifstream table("/proc/net/tcp");
    for (std::string line; std::getline(table, line);) {
        unsigned from = 0;
        unsigned to = 0;
        unsigned long inode = 0;
        if (std::sscanf(line.c_str(), "%*s %*x:%x %*x:%x %*s %*s %*s %*s %*s %*s %lu", &from, &to,
                        &inode) == 3 &&
            from == ntohs(far.sin_port) && to == ntohs(near.sin_port) && inode != 0)
            return "socket:[" + std::to_string(inode) + ']';
    }
    return "";
}

// Processes and descriptors come and go meanwhile, which is no error.
template <class Test>
std::optional<fs::path> findIn(const fs::path& folder, Test test) {
    std::error_code gone;
    for (fs::directory_iterator entry(folder, gone), end; entry != end; entry.increment(gone))
        if (test(entry->path()))
            return entry->path();
    return std::nullopt;
}

} // namespace

std::optional<pid_t> peerOf(int socket) {
    const std::string wanted = farEndOf(socket);
    const auto isWanted = [&](const fs::path& descriptor) {
        std::error_code gone;
        return fs::read_symlink(descriptor, gone).native() == wanted && !gone;
    };
    const auto process = findIn("/proc", [&](const fs::path& folder) {
        std::string name;
        return std::isdigit(folder.filename().native()[0]) != 0 &&
               std::getline(std::ifstream(folder / "comm"), name) &&
               !name.starts_with("wineserver") && findIn(folder / "fd", isWanted);
    });
    return process ? std::optional(std::stoi(process->filename())) : std::nullopt;
}

} // namespace stillframe::inject
