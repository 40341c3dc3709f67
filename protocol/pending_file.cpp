#include "protocol/pending_file.h"

#include "protocol/container.h"

#include <fcntl.h>
#include <random>

namespace stillframe::protocol {

namespace fs = std::filesystem;

PendingFile::PendingFile(fs::path path) : m_shownPath(std::move(path)) {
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
    const fs::path temporary = m_finalPath.parent_path() / (".stillframe-" + unique + ".part");
    m_file = Descriptor(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!m_file.valid())
        fail(errno);
    m_temporaryPath = temporary;
}

PendingFile::~PendingFile() {
    if (!m_temporaryPath.empty())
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

void PendingFile::commit() {
    // Some file systems report a full disk only when the data is flushed.
    if (::fdatasync(m_file.get()) != 0 ||
        ::rename(m_temporaryPath.c_str(), m_finalPath.c_str()) != 0)
        fail(errno);
    m_temporaryPath.clear();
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
