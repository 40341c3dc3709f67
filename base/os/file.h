// Files and shared memory, where the standard library does not reach. No child inherits one.
// Failures are std::system_error. Any thread.
#pragma once

#include "base/bytes.h"
#include "base/os/descriptor.h"

#include <string>

namespace stillframe::os {

// A part of an existing file, which grows to hold it. Other processes see what is written there,
// even after a crash.
void* mapShared(const std::string& path, std::size_t size, std::uint64_t offset = 0);
void unmapShared(void* memory, std::size_t size);
// New memory at just that address, for good. False if any of it is taken.
bool mapAt(std::uint64_t address, std::uint64_t size);

// Each is new, and only for this user. The folder's name ends in random letters, and is returned.
void makePrivateFile(const std::string& path, base::ByteView content = {});
std::string makePrivateFolder(const std::string& start);

// Invalid, with errno, if it cannot be opened.
Descriptor openToRead(const std::string& path);
// Empty if it is missing, or another user's.
base::Bytes readOwnFile(const std::string& path);
// If it can.
void removeFile(const std::string& path);

enum class Access { Read, Write, Run };
// If not, errno says why.
bool mayAccess(const std::string& path, Access access);

// How many bytes came, which is fewer only at the file's end. Negative, with errno, on a failure.
std::int64_t readAt(int file, std::uint64_t offset, void* into, std::size_t size);

// Differs once a file has been changed or replaced. All 0 for one that is missing.
struct FileStamp {
    bool ordinary = false; // not a folder, a device or a pipe
    std::uint64_t number = 0;
    std::uint64_t size = 0;
    std::int64_t changed = 0; // in nanoseconds

    bool operator==(const FileStamp&) const = default;
};
FileStamp stampOf(int file);
FileStamp stampOf(const std::string& path);

} // namespace stillframe::os
