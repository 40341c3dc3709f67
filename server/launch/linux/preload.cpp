#include "server/launch/linux/preload.h"

#include "server/launch/private_folder.h"
#include "server/support/error.h"

#include <sys/stat.h>
#include <unistd.h>

namespace stillframe::server::launch {
namespace {

namespace fs = std::filesystem;

// Whether no other user can change what the path leads to.
bool isSafe(const fs::path& folder) {
    for (fs::path part = folder;; part = part.parent_path()) {
        struct stat status {};
        if (::lstat(part.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
            (status.st_uid != 0 && status.st_uid != ::geteuid()))
            return false;
        const bool guardsEntries = part != folder && (status.st_mode & S_ISVTX) != 0;
        if ((status.st_mode & S_IWOTH) != 0 && !guardsEntries)
            return false;
        if (part == part.root_path())
            return true;
    }
}

// The link is never removed: the program's processes may outlive the server and start others, and
// a name that had become free could be taken by another user.
fs::path lastingLinkTo(const fs::path& folder) {
    for (const fs::path& place :
         {cacheFolder(), fs::path(fmt::format("/var/tmp/stillframe-{}", ::geteuid()))}) {
        std::error_code error;
        const fs::path home = fs::weakly_canonical(place, error);
        if (error || !home.is_absolute() || !suitsPreload(home))
            continue;
        fs::create_directories(home.parent_path(), error);
        ::mkdir(home.c_str(), 0700);
        if (!isSafe(home))
            continue;
        fs::path link = home / fmt::format("wrappers-{:x}", fs::hash_value(folder));
        fs::create_directory_symlink(folder, link, error);
        if (fs::read_symlink(link, error) == folder)
            return link;
    }
    throw Error(Fault::Failed,
                "LD_PRELOAD cannot name {}, which holds a space, a colon or a dollar sign, and "
                "there is no safe place for a link to it. Set XDG_CACHE_HOME to a folder of your "
                "own with a plain name.",
                folder.string());
}

fs::path preloadable(const fs::path& library) {
    if (::access(library.c_str(), R_OK) != 0)
        throw Error(Fault::Failed, "cannot read {}: {}. Build or install Stillframe again.",
                    library.string(), describeErrno());
    const fs::path folder = library.parent_path();
    // Each process's loader fills this in, and so finds the wrapper of its own bitness.
    return (suitsPreload(folder) ? folder : lastingLinkTo(folder)) /
           (library.stem().string() + "-${PLATFORM}.so");
}

} // namespace

bool suitsPreload(const fs::path& path) {
    return path.string().find_first_of(" :$") == std::string::npos;
}

void addWrapper(os::Environment& environment, const Wrapper& wrapper) {
    for (const auto& [name, value, usually, isList] : wrapper.variables) {
        if (!isList && !environment.get(name).empty())
            continue;
        const fs::path library = preloadable(wrapper.library);
        environment.prepend(name,
                            fmt::format(fmt::runtime(value), fmt::arg("library", library.string()),
                                        fmt::arg("folder", library.parent_path().string())),
                            usually);
    }
}

} // namespace stillframe::server::launch
