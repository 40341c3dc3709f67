// What the server asks of a player. It starts one as `PLAYER CAPTURE_FILE STATUS_FILE` with a
// socket as standard input. The player answers requests one at a time, in order, sending Progress
// on the way, and exits when the socket closes. One that cannot open its capture fails each
// request.
#pragma once

#include "protocol/data/frame_data.h"
#include "protocol/data/frame_times.h"
#include "protocol/data/image.h"
#include "protocol/data/trace.h"
#include "protocol/link/message.h"

#include <array>
#include <atomic>

namespace stillframe::protocol {

// In a player's environment if the user chose its device: a part of that device's name.
constexpr const char* deviceVariable = "STILLFRAME_DEVICE";

// In a player's environment if it is to open one of the capture's checkpoints: which, from 1, and
// how many draws come before it. Requests and answers still count draws from the capture's start.
constexpr const char* checkpointVariable = "STILLFRAME_CHECKPOINT";
constexpr const char* drawsBeforeVariable = "STILLFRAME_DRAWS_BEFORE";

// The content of STATUS_FILE, which the server makes, zeroed, and both map. It outlives a crash.
struct PlayerStatus {
    std::atomic<std::uint64_t> heartbeat; // rises with each step; stands still in a hang
    std::atomic<std::uint32_t> draw; // the draw being replayed or led up to; 0 outside the frame
    std::atomic<std::uint32_t> lastDraw; // if several run together
    std::array<char, 96> call;           // the API function last entered, or the activity
    std::array<char, 256> driver;        // empty until the driver is loaded
};

struct GetEvents : Request<MessageType::GetEvents, std::vector<Event>> {};

struct GetFrames : Request<MessageType::GetFrames, std::vector<ListedFrame>> {};

// Each request names a frame by its number in the program.
struct GetTimeSpent : Request<MessageType::GetTimeSpent, TimeSpent> {
    std::uint64_t frame = 0; // 0 for the last
};

struct GetCallLog : Request<MessageType::GetCallLog, Trace> {
    std::uint64_t frame = 0; // 0 for all
};

// The colour target bound just after a draw; 0 is the frame's start.
struct GetDrawImage : Request<MessageType::GetDrawImage, Image> {
    std::uint32_t draw = 0;
};

// The player's counterpart of the capture's Presented block.
struct GetReplayedImage : Request<MessageType::GetReplayedImage, Image> {
    std::uint64_t frame = 0; // 0 for the last
};

// Replays from the start each time, and answers for each frame.
struct CheckFidelity : Request<MessageType::CheckFidelity, std::vector<Fidelity>> {
    std::uint64_t frame = 0; // 0 for all
};

struct GetCounters : Request<MessageType::GetCounters, CounterSet> {};

struct Profile : Request<MessageType::Profile, CounterTable> {
    std::vector<std::uint32_t> counters; // positions in the CounterSet
    std::uint32_t firstDraw = 1;
    std::uint32_t lastDraw = 0; // inclusive; below firstDraw for no rows
    std::uint32_t repeats = 5;  // of each timing
    bool wholeFrame = false;    // also measure CounterTable::frameTime
    bool otherCalls = false;    // and CounterTable::otherCalls: those that lead up to the draws
    std::uint64_t frame = 0;    // that those two are about; 0 for all
    bool quick = false;         // whatever would take a replay of its own is left out
};

} // namespace stillframe::protocol
