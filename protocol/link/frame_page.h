// A file that a wrapper maps and the server reads, so that what it holds costs no message and
// outlives a crash. Each part has one writer, and is the same for either bitness.
#pragma once

#include "protocol/data/capture_info.h"

#include <array>
#include <atomic>

namespace stillframe::protocol {

// At the file's start.
struct TimeRing {
    static constexpr std::uint32_t size = 1 << 16;

    alignas(8) std::atomic<std::uint64_t> frames; // ended so far
    std::atomic<std::uint32_t> exitedWell;        // with status 0, but with no time for a Goodbye
    std::array<float, size> milliseconds;         // frame N's lies at (N - 1) % size
};

// The calls of a take that the wrapper has not sent yet.
struct CallTail {
    static constexpr std::uint32_t count = 6;
    // Windows maps files in steps of 64 KiB.
    static constexpr std::uint64_t offsetOf(std::uint32_t tail) {
        constexpr std::uint64_t step = 64 << 10;
        return (sizeof(TimeRing) / step + 1 + tail * (sizeof(CallTail) / step + 1)) * step;
    }

    BlockType type;                        // of the take's blocks of calls
    std::atomic<std::uint32_t> blocksSent; // of that type, before these calls
    std::atomic<std::uint32_t> used;
    std::atomic<std::uint32_t> overflowed; // more calls followed than there is room for
    std::atomic<std::uint32_t> inCall;     // the last call to begin has not returned
    std::uint32_t runningSize;
    std::array<char, 96> lastCall;          // its name
    std::array<std::uint8_t, 4096> running; // its stored form, if any; to be listed, not replayed
    std::array<std::uint8_t, 2 << 20> calls;
};

} // namespace stillframe::protocol
