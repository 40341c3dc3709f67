#include "base/os/file.h"

#include "base/os/windows/text.h"

#include <windows.h>

#include <system_error>

namespace stillframe::os {

void* mapShared(const std::string& path, std::size_t size, std::uint64_t offset) {
    const HANDLE file = CreateFileW(widen(path).c_str(), GENERIC_READ | GENERIC_WRITE,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                    OPEN_EXISTING, 0, nullptr);
    if (file == INVALID_HANDLE_VALUE)
        throw std::system_error(int(GetLastError()), std::system_category(), path);
    const std::uint64_t end = offset + size;
    const HANDLE mapping =
        CreateFileMappingW(file, nullptr, PAGE_READWRITE, DWORD(end >> 32), DWORD(end), nullptr);
    void* memory = MapViewOfFile(mapping, FILE_MAP_WRITE, DWORD(offset >> 32), DWORD(offset), size);
    const DWORD error = GetLastError();
    CloseHandle(mapping);
    CloseHandle(file);
    if (memory == nullptr)
        throw std::system_error(int(error), std::system_category(), path);
    return memory;
}

} // namespace stillframe::os
