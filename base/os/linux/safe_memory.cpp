#include "base/os/safe_memory.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <sys/uio.h>
#include <unistd.h>

namespace stillframe::os {
namespace {

constexpr std::uintptr_t pageSize = 4096; // the smallest of any processor

std::array<std::atomic<std::uintptr_t>, 1024> readablePages;

// Not memcpy, which a sanitizer in the program would check against the program's allocations.
void copyUnchecked(std::uint8_t* into, std::uintptr_t from, std::size_t size) {
#if defined(__x86_64__) || defined(__i386__)
    asm volatile("rep movsb" : "+D"(into), "+S"(from), "+c"(size) : : "memory");
#else
    for (std::size_t at = 0; at < size; ++at)
        into[at] = reinterpret_cast<const volatile std::uint8_t*>(from)[at];
#endif
}

bool readByKernel(std::uintptr_t from, std::uint8_t* into, std::size_t size) {
    const iovec local{into, size};
    const iovec remote{reinterpret_cast<void*>(from), size};
    return process_vm_readv(getpid(), &local, 1, &remote, 1, 0) == static_cast<ssize_t>(size);
}

// The kernel's copy refuses a driver's mapping, and a sandbox may forbid it; a pipe takes both.
bool readableByPipe(std::uintptr_t address) {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0)
        return false;
    const bool readable = write(ends[1], reinterpret_cast<void*>(address), 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return readable;
}

bool readWithinPage(std::uintptr_t from, std::uint8_t* into, std::size_t size) {
    const std::uintptr_t page = from / pageSize;
    std::atomic<std::uintptr_t>& known = readablePages[page % readablePages.size()];
    if (page == 0)
        return false;
    if (known.load(std::memory_order_relaxed) != page) {
        if (!readByKernel(from, into, 1) && !readableByPipe(from))
            return false;
        known.store(page, std::memory_order_relaxed);
    }
    copyUnchecked(into, from, size);
    return true;
}

} // namespace

bool readMemory(const void* address, std::span<std::uint8_t> into) {
    const auto start = reinterpret_cast<std::uintptr_t>(address);
    if (into.size() > 4 * pageSize && readByKernel(start, into.data(), into.size()))
        return true;
    bool whole = true;
    for (std::size_t done = 0; done < into.size();) {
        const std::size_t size = std::min(into.size() - done, pageSize - (start + done) % pageSize);
        whole = readWithinPage(start + done, &into[done], size) && whole;
        done += size;
    }
    return whole;
}

std::string readString(const char* address) {
    std::string text;
    std::array<std::uint8_t, 256> piece{};
    for (auto at = reinterpret_cast<std::uintptr_t>(address);;) {
        const std::size_t size = std::min(piece.size(), pageSize - at % pageSize);
        if (!readWithinPage(at, piece.data(), size))
            return text;
        const auto* end = std::find(piece.data(), piece.data() + size, 0);
        text.append(reinterpret_cast<const char*>(piece.data()), end - piece.data());
        if (end != piece.data() + size)
            return text;
        at += size;
    }
}

void forgetReadablePages() {
    for (auto& page : readablePages)
        page.store(0, std::memory_order_relaxed);
}

} // namespace stillframe::os
