#include "protocol/file/pending_file.h"

#include "protocol/file/container.h"

#include <fcntl.h>
#include <random>
#include <sys/stat.h>

namespace stillframe::protocol {

namespace fs = std::filesystem;

PendingFile::PendingFile(fs::path path, Kind kind) : m_shownPath(std::move(path)), m_kind(kind) {
    if (m_shownPath == "-")
        throw ContainerError("cannot write to '-': results go to a file, not to standard output. "
                             "Name a file; for one called '-', write ./-");
    std::error_code error;
    // Through a symbolic link, the file that it names is replaced, not the link.
    m_finalPath = fs::weakly_canonical(fs::absolute(m_shownPath, error), error);
    if (error)
        fail(error.value());
    if (const fs::file_status earlier = fs::status(m_finalPath, error); fs::exists(earlier)) {
        if (!fs::is_regular_file(earlier))
            throw ContainerError("cannot write " + m_shownPath.string() +
                                 ": it is a folder or a device. Name an ordinary file.");
        if (::access(m_finalPath.c_str(), W_OK) != 0)
            fail(errno);
    }
    const std::string unique = std::to_string(std::random_device()());
    const fs::path folder = m_finalPath.parent_path();
    m_temporaryPath = folder / (".stillframe-" + unique + ".part");
    const mode_t mode = kind == Kind::Ordinary ? 0666 : 0600;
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

PendingFile::~PendingFile() {
    if (m_hasTemporaryName)
        ::unlink(m_temporaryPath.c_str());
}

void PendingFile::write(ByteView bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(m_file.get(), bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            fail(errno);
        bytes = bytes.subspan(std::max<ssize_t>(written, 0));
    }
}

// Whoever could not read the earlier file must not be able to read this one.
void PendingFile::inheritRights() const {
    struct stat earlier {};
    if (m_kind != Kind::Ordinary || ::stat(m_finalPath.c_str(), &earlier) != 0)
        return;
    const bool sameGroup = ::fchown(m_file.get(), earlier.st_uid, earlier.st_gid) == 0 ||
                           ::fchown(m_file.get(), uid_t(-1), earlier.st_gid) == 0;
    ::fchmod(m_file.get(), earlier.st_mode & (sameGroup ? 0777 : 0707));
}

void PendingFile::commit() {
    inheritRights();
    // Some file systems report a full disk only when the data is flushed.
    if (m_kind != Kind::Scratch && ::fdatasync(m_file.get()) != 0)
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

void PendingFile::fail(int error) const {
    const std::string cause = std::generic_category().message(error);
    const bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;
    throw ContainerError(
        "cannot write " + m_shownPath.string() + ": " +
        (full ? "the disk is full or a size limit is reached (" + cause +
                    "). Free some space or write to another disk."
              : cause + ". Name a file in a folder that exists and that you may write to."));
}

} // namespace stillframe::protocol
