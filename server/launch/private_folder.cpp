#include "server/launch/private_folder.h"

#include "server/support/error.h"

#include <cstdlib>

namespace stillframe::server {

namespace fs = std::filesystem;

fs::path temporaryRoot() {
    const char* chosen = std::getenv("TMPDIR");
    return fs::absolute(chosen && *chosen ? chosen : "/tmp");
}

fs::path cacheFolder() {
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache && *cache == '/')
        return fs::path(cache) / "stillframe";
    const char* home = std::getenv("HOME");
    return home && *home == '/' ? fs::path(home) / ".cache" / "stillframe" : fs::path();
}

PrivateFolder::PrivateFolder(const fs::path& parent, const Janitor& janitor) : m_janitor(janitor) {
    std::string name = parent / "stillframe-XXXXXX";
    if (!::mkdtemp(name.data()))
        throw Error(Fault::Failed,
                    "cannot make a temporary folder in {}: {}. Set TMPDIR to a folder that you "
                    "may write to.",
                    parent.string(), describeErrno());
    m_path = name;
    m_janitor.watch(m_path);
}

PrivateFolder::~PrivateFolder() {
    std::error_code ignored;
    fs::remove_all(m_path, ignored);
    m_janitor.forget(m_path);
}

fs::path PrivateFolder::newPath(std::string_view name) {
    return m_path / fmt::format("{}-{}", ++m_pathsGiven, name);
}

} // namespace stillframe::server
