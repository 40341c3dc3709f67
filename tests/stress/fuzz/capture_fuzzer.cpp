// Each input is an .sfc file, read as far as it can be without a driver.
#include "base/os/descriptor.h"
#include "wrappers/gl/calls/sizes.h"
#include "wrappers/gl/replay/capture_file.h"

#include <fstream>
#include <random>
#include <sys/mman.h>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace stillframe::gl {
namespace {

// The fuzzer would find at once that a few bytes can honestly unpack to gigabytes.
constexpr std::size_t largestBlock = 1 << 20;

std::filesystem::path fileWith(ByteView bytes) {
    static const os::Descriptor file(::memfd_create("input", 0));
    if (::ftruncate(file.get(), 0) != 0 || ::pwrite(file.get(), bytes.data(), bytes.size(), 0) < 0)
        std::abort();
    return "/proc/self/fd/" + std::to_string(file.get());
}

void examine(Call call) {
    argumentsText(call);
    for (std::size_t index = 0; index < call.command().parameterCount; ++index) {
        if (call.block(index))
            inputSize(call.arguments(), index);
    }
}

void readCapture(ByteView bytes) try {
    const CaptureFile file(fileWith(bytes));
    for (const Call call : file.calls())
        examine(call);
    file.draw(file.draws().leadUpTo(file.calls().size() / 2));
    file.times();
    for (const std::size_t block : file.objectBlocks()) {
        const Bytes calls = file.readCalls(block);
        for (const Call call : CallRange(calls))
            examine(call);
    }
    if (const auto image = file.presented(file.draws().findFrame(0)))
        protocol::toRgba8(*image);
} catch (const protocol::ContainerError&) {
} catch (const protocol::WireError&) {
}

// Checksums would stop nearly every change to the file, so a block is changed and packed again.
Bytes withOneBlockChanged(ByteView bytes, std::minstd_rand& chance) {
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

std::size_t changeCapture(std::span<std::uint8_t> room, std::size_t size, unsigned seed) {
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

} // namespace
} // namespace stillframe::gl

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
    return stillframe::gl::changeCapture({data, room}, size, seed);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    stillframe::gl::readCapture({data, size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
