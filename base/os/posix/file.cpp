#include "base/os/file.h"

#include "base/os/posix/checked.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace stillframe::os {
namespace {

FileStamp stampFrom(const struct stat& status) {
    return {S_ISREG(status.st_mode), status.st_ino, std::uint64_t(status.st_size),
            status.st_mtim.tv_sec * std::int64_t{1'000'000'000} + status.st_mtim.tv_nsec};
}

} // namespace

void* mapShared(const std::string& path, std::size_t size, std::uint64_t offset) {
    const Descriptor file(checked(::open(path.c_str(), O_RDWR | O_CLOEXEC), path.c_str()));
    // Room is taken now, as a full disk or a size limit would later show only as a signal.
    rlimit limit{};
    const bool tooLarge = ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + size > limit.rlim_cur;
    if (const int error = tooLarge ? EFBIG : ::posix_fallocate(file.get(), offset, size))
        throw std::system_error(error, std::generic_category(), path);
    void* memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), offset);
    if (memory == MAP_FAILED)
        throw std::system_error(errno, std::generic_category(), path);
    ::madvise(memory, size, MADV_POPULATE_WRITE); // one system call for many faults
    return memory;
}

bool mapAt(std::uint64_t address, std::uint64_t size) {
    void* wanted = reinterpret_cast<void*>(address);
    return ::mmap(wanted, size, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == wanted;
}

void unmapShared(void* memory, std::size_t size) {
    ::munmap(memory, size);
}

void makePrivateFile(const std::string& path, base::ByteView content) {
    const Descriptor file(
        checked(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), path.c_str()));
    if (::write(file.get(), content.data(), content.size()) != std::ssize(content)) {
        removeFile(path);
        throw std::system_error(ENOSPC, std::generic_category(), path);
    }
}

std::string makePrivateFolder(const std::string& start) {
    std::string path = start + "XXXXXX";
    if (::mkdtemp(path.data()) == nullptr)
        throw std::system_error(errno, std::generic_category(), start);
    return path;
}

Descriptor openToRead(const std::string& path) {
    // A named pipe would block.
    return Descriptor(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
}

base::Bytes readOwnFile(const std::string& path) {
    const Descriptor file = openToRead(path);
    struct stat status {};
    if (::fstat(file.get(), &status) != 0 || status.st_uid != ::geteuid())
        return {};
    base::Bytes bytes(status.st_size);
    bytes.resize(std::max<ssize_t>(::read(file.get(), bytes.data(), bytes.size()), 0));
    return bytes;
}

void removeFile(const std::string& path) {
    ::unlink(path.c_str());
}

bool mayAccess(const std::string& path, Access access) {
    constexpr std::array modes{R_OK, W_OK, X_OK};
    return ::access(path.c_str(), modes[std::size_t(access)]) == 0;
}

std::int64_t readAt(int file, std::uint64_t offset, void* into, std::size_t size) {
    std::size_t done = 0;
    for (ssize_t got = 1; got > 0 && done < size; done += got) {
        got = TEMP_FAILURE_RETRY(
            ::pread(file, static_cast<char*>(into) + done, size - done, offset + done));
        if (got < 0)
            return -1;
    }
    return std::int64_t(done);
}

FileStamp stampOf(int file) {
    struct stat status {};
    return ::fstat(file, &status) == 0 ? stampFrom(status) : FileStamp();
}

FileStamp stampOf(const std::string& path) {
    struct stat status {};
    return ::stat(path.c_str(), &status) == 0 ? stampFrom(status) : FileStamp();
}

} // namespace stillframe::os
