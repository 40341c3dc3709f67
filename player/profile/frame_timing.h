// Times a frame of any API by the wall clock: as a whole, and call by call. The player's thread.
#pragma once

#include "protocol/link/player_messages.h"

#include <string_view>

namespace stillframe::player {

// One call of the frame, or all those that make up one draw.
struct FrameStep {
    enum class Role : std::uint8_t {
        Call,
        Draw,
        MarkerBegin,
        MarkerEnd,
        Unrepeatable, // no replay makes it, so it takes the time that it took the program
    };
    Role role = Role::Call;
    protocol::CallCost::Kind kind = protocol::CallCost::Kind::Other;
    std::string_view name;
    std::size_t begin = 0; // positions among the frame's calls
    std::size_t end = 0;
    std::uint64_t line = 0; // in the capture's log
    std::uint32_t context = 0;
    std::optional<std::uint64_t> bytes; // that it moves, where its arguments tell
    std::uint64_t given = 0;            // of the program's memory, that it hands over
    std::optional<double> inProgram;    // milliseconds
};

// Names for calls that a capture holds but the program did not make.
constexpr std::string_view mappedWrites = "writes to mapped memory";
constexpr std::string_view playersOwnCalls = "the player's own calls";

class TimedFrame {
public:
    virtual ~TimedFrame() = default;

    // In order. Calls that only ask the driver something are left out.
    virtual std::vector<FrameStep> listSteps() = 0;
    virtual std::string textOf(const FrameStep& step) = 0;

    // Afresh, to the frame's start.
    virtual void restart() = 0;
    virtual void runTo(std::size_t position) = 0;
    // Sees to it that the calls before that one have run at some time, and so compile nothing.
    virtual void warmUp(std::size_t position) { runTo(position); }
    // At the step's start, reads what the program read there, unless running on will. A replay has
    // no other need of it. False if it cannot be done.
    virtual bool readBack(const FrameStep& step) = 0;
    virtual void awaitIdle() = 0;
};

// Of the frame that is timed, among several.
struct CallSpan {
    std::size_t begin = 0;
    std::size_t end = SIZE_MAX;

    bool holds(const FrameStep& step) const { return step.begin >= begin && step.begin < end; }
};

// Fills in the frame's time and the other calls, as far as they are asked for. With `timesDraws`,
// also the times of the table's rows.
void timeByWallClock(TimedFrame& frame, const protocol::Profile& request, bool timesDraws,
                     protocol::CounterTable& table, CallSpan span = {});

} // namespace stillframe::player
