#include "server/launch/private_folder.h"

#include "base/os/environment.h"
#include "base/os/file.h"
#include "server/support/error.h"

namespace stillframe::server {

namespace fs = std::filesystem;

fs::path temporaryRoot() {
    return fs::absolute(os::variable("TMPDIR", "/tmp"));
}

fs::path cacheFolder() {
    if (const fs::path cache = os::variable("XDG_CACHE_HOME"); cache.is_absolute())
        return cache / "stillframe";
    const fs::path home = os::variable("HOME");
    return home.is_absolute() ? home / ".cache" / "stillframe" : fs::path();
}

PrivateFolder::PrivateFolder(const fs::path& parent, const Janitor& janitor) : m_janitor(janitor) {
    try {
        m_path = os::makePrivateFolder(parent / "stillframe-");
    } catch (const std::system_error& error) {
        throw Error(Fault::Failed,
                    "cannot make a temporary folder in {}: {}. Set TMPDIR to a folder that you "
                    "may write to.",
                    parent.string(), error.code().message());
    }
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
