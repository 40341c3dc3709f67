#include "protocol/file/pending_file.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace stillframe::protocol {

namespace fs = std::filesystem;

void PendingFile::create() {
    const fs::path folder = m_finalPath.parent_path();
    const mode_t mode = !isPrivate() ? 0666 : 0600;
    m_file = os::Descriptor(::open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode));
    if (m_file.valid())
        return;
    // NFS and FAT have no files without a name.
    m_file = os::Descriptor(
        ::open(m_temporaryPath.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (!m_file.valid())
        fail(errno);
    m_hasTemporaryName = true;
    inheritRights();
}

void PendingFile::write(ByteView bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(m_file.get(), bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            fail(errno);
        bytes = bytes.subspan(std::max<ssize_t>(written, 0));
    }
}

void PendingFile::inheritRights() const {
    struct stat earlier {};
    if (isPrivate() || ::stat(m_finalPath.c_str(), &earlier) != 0)
        return;
    const bool sameGroup = ::fchown(m_file.get(), earlier.st_uid, earlier.st_gid) == 0 ||
                           ::fchown(m_file.get(), uid_t(-1), earlier.st_gid) == 0;
    ::fchmod(m_file.get(), earlier.st_mode & (sameGroup ? 0777 : 0707));
}

void PendingFile::commit() {
    inheritRights();
    // Some file systems report a full disk only when the data is flushed.
    if (awaitsDisk() && ::fdatasync(m_file.get()) != 0)
        fail(errno);
    if (!m_hasTemporaryName) {
        const std::string opened = "/proc/self/fd/" + std::to_string(m_file.get());
        const auto nameIt = [&](const fs::path& name) {
            return ::linkat(AT_FDCWD, opened.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) ==
                   0;
        };
        if (nameIt(m_finalPath))
            return;
        // Only a rename can replace a file.
        if (errno != EEXIST || !nameIt(m_temporaryPath))
            fail(errno);
        m_hasTemporaryName = true;
    }
    if (::rename(m_temporaryPath.c_str(), m_finalPath.c_str()) != 0)
        fail(errno);
    m_hasTemporaryName = false;
}

bool PendingFile::meansFull(int error) {
    return error == ENOSPC || error == EDQUOT || error == EFBIG;
}

} // namespace stillframe::protocol
