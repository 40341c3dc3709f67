#include "server/launch/executable.h"

#include "server/support/error.h"
#include "server/support/words.h"

#include <cstring>
#include <elf.h>
#include <fstream>
#include <optional>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace stillframe::server::launch {
namespace {

namespace fs = std::filesystem;

bool present(const fs::path& path) {
    return ::access(path.c_str(), F_OK) == 0;
}

fs::path searchPath(const std::string& name) {
    const char* folders = std::getenv("PATH");
    fs::path unusable;
    for (const std::string& folder : split(folders ? folders : "/bin:/usr/bin", ':')) {
        fs::path candidate = fs::path(folder) / name;
        if (std::error_code ignored; !fs::is_regular_file(candidate, ignored))
            continue;
        if (::access(candidate.c_str(), X_OK) == 0)
            return candidate;
        unusable = candidate;
    }
    if (unusable.empty())
        throw Error(Fault::CannotRun, "cannot run {}: not found in PATH. {}", name,
                    present(name) ? "For the one in this folder, write ./" + name
                                  : "Install it, or give its path.");
    return unusable;
}

fs::path locate(const std::string& name, const fs::path& workingFolder) {
    if (name.find('/') == std::string::npos)
        return searchPath(name);
    return !present(name) && present(workingFolder / name) ? workingFolder / name : fs::path(name);
}

std::string readAt(std::ifstream& file, std::uint64_t offset, std::size_t size) {
    std::string bytes(size, '\0');
    file.clear();
    file.seekg(offset).read(bytes.data(), size);
    bytes.resize(file.gcount());
    return bytes;
}

template <class T>
T readAt(std::ifstream& file, std::uint64_t offset) {
    T value{};
    const std::string bytes = readAt(file, offset, sizeof value);
    std::memcpy(&value, bytes.data(), bytes.size());
    return value;
}

template <class Header, class Segment>
void inspectElf(std::ifstream& file, Executable& executable) {
    const auto header = readAt<Header>(file, 0);
    for (unsigned index = 0; index < header.e_phnum; ++index) {
        const auto segment = readAt<Segment>(file, header.e_phoff + index * header.e_phentsize);
        if (segment.p_type == PT_INTERP)
            executable.interpreter = split(readAt(file, segment.p_offset, 256), '\0').front();
    }
    if (executable.interpreter.empty())
        executable.whyUnhookable = "it is statically linked. Link it dynamically.";
}

// The loader ignores LD_PRELOAD in a program that gains rights as it starts.
std::optional<std::string> gainedRights(const fs::path& path, const struct stat& status) {
    if ((status.st_mode & S_ISUID) != 0 && status.st_uid != ::getuid())
        return "it is setuid";
    if ((status.st_mode & S_ISGID) != 0 && status.st_gid != ::getgid())
        return "it is setgid";
    if (::getuid() != 0 && ::getxattr(path.c_str(), "security.capability", nullptr, 0) > 0)
        return "it has file capabilities";
    return std::nullopt;
}

} // namespace

Executable findExecutable(const std::string& name, const fs::path& workingFolder) {
    const fs::path path = locate(name, workingFolder);
    const auto cannotRun = [&](std::string_view why) {
        return Error(Fault::CannotRun, "cannot run {}: {}", path.string(), why);
    };
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0)
        throw cannotRun(describeErrno() + ". Check the path.");
    if (!S_ISREG(status.st_mode))
        throw cannotRun("it is a folder or a device. Name a program.");
    if (::access(path.c_str(), X_OK) != 0)
        throw cannotRun("it is not executable (Permission denied). Try chmod +x.");

    Executable executable{fs::absolute(path)};
    std::ifstream file(path, std::ios::binary);
    const std::string start = readAt(file, 0, 256);
    const std::string firstLine = split(start, '\n').front();
    if (start.starts_with("#!")) {
        executable.interpreter = firstLine.substr(2);
        executable.isScript = true;
    } else if (start.starts_with(ELFMAG)) {
        executable.is32Bit = readAt<unsigned char>(file, EI_CLASS) == ELFCLASS32;
        if (executable.is32Bit)
            inspectElf<Elf32_Ehdr, Elf32_Phdr>(file, executable);
        else
            inspectElf<Elf64_Ehdr, Elf64_Phdr>(file, executable);
        if (const auto rights = gainedRights(path, status))
            executable.whyUnhookable = *rights + ", so the loader ignores LD_PRELOAD. Run a copy.";
    } else if (firstLine.find('\0') != std::string::npos) {
        throw cannotRun("it is neither a Linux program nor a script. Name one that is.");
    }
    return executable;
}

} // namespace stillframe::server::launch
