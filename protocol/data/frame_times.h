// How long a program's frames took, and where one frame's time went. Plain values.
#pragma once

#include "protocol/data/frame_data.h"
#include "protocol/data/frame_record.h"

namespace stillframe::protocol {

struct FrameTime {
    std::uint64_t frame = 0;
    double milliseconds = 0;
};

// In milliseconds. A percentile is the time of a frame, never a value between two.
struct TimeSummary {
    double median = 0;
    double percentile95 = 0;
    double percentile99 = 0;
    FrameTime worst;
};

std::optional<TimeSummary> summarise(std::vector<FrameTime> frames);

struct FrameTimes {
    std::vector<FrameTime> frames;
    std::optional<TimeSummary> summary; // of those
};

// One of a capture's.
struct ListedFrame {
    std::uint64_t number = 0;
    std::optional<double> milliseconds;
    std::uint64_t calls = 0;
    std::uint32_t drawsBefore = 0;
    std::uint32_t draws = 0;
    bool hasPicture = false;
    Alarm alarm = Alarm::None;
    FrameEnd end = FrameEnd::Whole;
    std::string lastCall; // of one that is not whole

    bool holds(std::uint32_t draw) const { return draw > drawsBefore && draw <= lastDraw(); }
    std::uint32_t lastDraw() const { return drawsBefore + draws; }
};

// One call, all the quick calls of one function, or a stretch of the program's own code.
struct TimeSpentOn {
    CallCost::Kind kind = CallCost::Kind::Other;
    double milliseconds = 0;
    std::string what;
    std::uint64_t count = 0; // of calls
    std::uint64_t line = 0;  // in the capture's log; 0 unless it is at one call
    std::uint32_t draw = 0;  // that this call is, or leads up to
    std::vector<std::string> stack;
};

// As the program met it, on the thread that ended the frame. Each list starts with the longest.
struct TimeSpent {
    std::uint64_t frame = 0;
    double milliseconds = 0;
    std::vector<TimeSpentOn> kinds; // they add up to the frame
    std::vector<TimeSpentOn> places;
    std::vector<TimeSpentOn> otherThreads; // long calls, for which that one may have waited
};

} // namespace stillframe::protocol
