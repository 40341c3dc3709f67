// What a capture says of each of its frames, whatever its API. Plain values.
#pragma once

#include "protocol/data/capture_info.h"

#include <optional>

namespace stillframe::protocol {

// A call that was slow, or that the program took long to come to. Stored in captures.
struct SlowSpot {
    std::uint64_t callStart = 0; // as in its TracedCall
    std::uint64_t gap = 0;       // nanoseconds since its thread's call before, without our own
    std::string stack;           // as inject::CallStacks gives it; empty unless it was asked for

    static auto fields(auto& self) { return std::tie(self.callStart, self.gap, self.stack); }
};

// Why frames that had gone by were saved. Stored in captures: never renumber.
enum class Alarm : std::uint8_t { None = 0, Asked = 1, Slow = 2, Flicker = 3 };

// Where the program stopped. Stored in captures: never renumber.
enum class FrameEnd : std::uint8_t { Whole = 0, BetweenCalls = 1, InCall = 2 };

// Stored in captures: never reorder.
struct FrameRecord {
    std::uint64_t number = 0;
    std::uint64_t window = 0;                 // that it presented; 0 if it ended otherwise
    std::uint32_t thread = 0;                 // that ended it
    std::uint64_t start = 0;                  // by the clock of its calls
    std::optional<std::uint64_t> nanoseconds; // that it took the program, without our own
    std::uint64_t ownNanoseconds = 0;
    std::uint64_t drawingNanoseconds = 0; // of the program's, spent at its end waiting for the GPU
    std::optional<std::uint32_t> draws;
    std::uint64_t naming = 0; // equal for two recordings that give each resource the same id
    bool hasPicture = false;
    Alarm alarm = Alarm::None;
    FrameEnd end = FrameEnd::Whole;
    std::string lastCall; // of one that is not whole, if it is known
    std::vector<SlowSpot> slowSpots;

    bool whole() const { return end == FrameEnd::Whole; }

    static auto fields(auto& self) {
        return std::tie(self.number, self.window, self.thread, self.start, self.nanoseconds,
                        self.ownNanoseconds, self.drawingNanoseconds, self.draws, self.naming,
                        self.hasPicture, self.alarm, self.end, self.lastCall, self.slowSpots);
    }
};

// The records that a capture's blocks hold. One of a kernel, or of format 1, has none, and gets
// one here. Throws WireError if they do not fit together.
std::vector<FrameRecord> checkedRecords(std::vector<FrameRecord> stored, const CaptureInfo& info,
                                        std::size_t pictures);

// Which of the capture's pictures is that frame's, if it has one.
std::optional<std::size_t> pictureOfFrame(std::span<const FrameRecord> records, std::size_t frame);

// A frame is asked for by its number in the program, and with 0 as the last. Returns its position.
std::optional<std::size_t> findFrame(std::span<const FrameRecord> records, std::uint64_t number);
std::string explainNoSuchFrame(std::span<const FrameRecord> records, std::uint64_t number);

} // namespace stillframe::protocol
