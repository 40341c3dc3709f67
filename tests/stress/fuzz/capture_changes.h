// For a fuzzer whose inputs are .sfc files. Only one of its sources may include this.
#pragma once

#include "base/os/descriptor.h"
#include "protocol/file/container.h"

#include <fstream>
#include <random>
#include <sys/mman.h>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace stillframe::fuzz {

using base::Bytes;
using base::ByteView;

// The fuzzer would find at once that a few bytes can honestly unpack to gigabytes.
constexpr std::size_t largestBlock = 1 << 20;

inline std::filesystem::path fileWith(ByteView bytes) {
    static const os::Descriptor file(::memfd_create("input", 0));
    if (::ftruncate(file.get(), 0) != 0 || ::pwrite(file.get(), bytes.data(), bytes.size(), 0) < 0)
        std::abort();
    return "/proc/self/fd/" + std::to_string(file.get());
}

// Checksums would stop nearly every change to the file, so a block is changed and packed again.
inline Bytes withOneBlockChanged(ByteView bytes, std::minstd_rand& chance) {
    const protocol::ContainerReader reader(fileWith(bytes));
    const std::filesystem::path path = "changed.sfc";
    protocol::ContainerWriter writer(path, true);
    const std::size_t chosen = chance() % (reader.blockCount() + 1);
    for (std::size_t index = 0; index < reader.blockCount(); ++index) {
        Bytes block = reader.readBlock(index);
        if (const std::size_t size = block.size(); index == chosen && size < largestBlock) {
            block.resize(size + 64);
            block.resize(LLVMFuzzerMutate(block.data(), size, block.size()));
        }
        writer.append(reader.blockType(index), block);
    }
    writer.finish();
    Bytes changed(std::filesystem::file_size(path));
    std::ifstream(path).read(reinterpret_cast<char*>(changed.data()), std::ssize(changed));
    return changed;
}

inline std::size_t changeCapture(std::span<std::uint8_t> room, std::size_t size, unsigned seed) {
    std::minstd_rand chance(seed);
    try {
        if (chance() % 8 != 0) {
            const Bytes changed = withOneBlockChanged(room.first(size), chance);
            if (changed.size() <= room.size())
                return std::copy(changed.begin(), changed.end(), room.begin()) - room.begin();
        }
    } catch (const protocol::ContainerError&) {
        // It is damaged already.
    }
    return LLVMFuzzerMutate(room.data(), size, room.size());
}

} // namespace stillframe::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
    return stillframe::fuzz::changeCapture({data, room}, size, seed);
}
// NOLINTEND(readability-identifier-naming)
