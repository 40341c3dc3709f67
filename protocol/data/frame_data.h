// What a player reports about a captured frame, in no API's terms. Plain values.
#pragma once

#include "protocol/data/wire.h"

namespace stillframe::protocol {

struct Event {
    enum class Kind : std::uint8_t { Draw, MarkerBegin, MarkerEnd, Marker };
    Kind kind = Kind::Draw;
    std::uint32_t draw = 0; // from 1; for a marker, the number of draws before it
    std::string call;
    std::string parameters;    // for a marker, its text
    std::uint64_t hash = 0;    // equal for draws with the same program and targets
    std::string error;         // what the call raised in the program, if anything
    std::uint32_t context = 0; // markers nest within one context only
    std::uint64_t frame = 0;   // its number in the program
};

struct Fidelity {
    // Empty if the capture holds no picture to compare with; a warning then says why.
    std::optional<std::uint64_t> differingPixels;
    std::uint64_t totalPixels = 0;
    std::string replayDriver;
    std::vector<std::string> warnings; // the capture's own, then the replay's
    // Besides the picture: how many targets and buffers that the frame wrote were compared with the
    // program's, the ids of those that differ, and of those that draws use but the capture lacks.
    std::uint32_t checkedResources = 0;
    std::vector<std::string> differingResources;
    std::vector<std::string> missingResources;
    std::uint64_t frame = 0;   // 0 for the sum of several
    bool withoutColor = false; // it has no picture, and its buffers and depths were compared

    bool exact() const {
        return (differingPixels == 0 || withoutColor) && differingResources.empty() &&
               missingResources.empty();
    }
};

struct Counter {
    std::string name;
    std::string description;
    std::string dataType;    // Float64 or UInt64
    std::string usage;       // milliseconds or items, which add up; percentage or raw, which do not
    std::uint32_t pass = 0;  // counters with the same pass are measured in one replay,
    std::uint32_t group = 0; // but of those in one group,
    std::uint32_t groupLimit = UINT32_MAX; // only so many at once
    bool vendor = false;                   // named and defined by the driver
};

struct CounterSet {
    std::vector<Counter> counters; // GPUTime first
    std::string device;
};

// Repeated measurements of one time. Only `empty` may be asked of one that was not measured.
struct Times {
    std::vector<double> runs; // milliseconds, from the shortest

    bool empty() const { return runs.empty(); }
    double lowest() const { return runs.front(); }
    double highest() const { return runs.back(); }
    double median() const { return (runs[(runs.size() - 1) / 2] + runs[runs.size() / 2]) / 2; }
};

struct CounterRow {
    std::uint32_t draw = 0;
    std::vector<std::optional<double>> values; // one for each column; empty if not measured
    Times times;                               // behind the value of GPUTime
};

// What one call takes that is no draw, or all the quick calls of one function together.
struct CallCost {
    enum class Kind : std::uint8_t {
        Upload,
        ReadBack,
        Copy,
        Mipmaps,
        Compile,
        Creation,
        Wait,
        Submit, // handing draws to the driver, where a timer gives only the GPU's part of them
        Other,
        // Only for times that were taken in the program.
        Draw,
        Present,
        OwnCode,
    };
    Kind kind = Kind::Other;
    std::string call;        // with its arguments, if it is listed by itself
    std::uint64_t count = 0; // of calls
    bool byItself = false;
    // Of the first of them: its line in the capture's log, the draw that it leads up to or else the
    // last, and the innermost group of markers around it, counted from 1 as they begin.
    std::uint64_t line = 0;
    std::uint32_t draw = 0;
    std::uint32_t group = 0;
    Times times;
    std::optional<double> inProgram; // milliseconds, as captured
    bool replayed = true;            // if not, each of its times is that of the program
};

struct CounterTable {
    std::vector<Counter> columns;
    std::vector<CounterRow> rows;
    std::string timingMethod;  // TimerQuery or WallClock; empty if no time was asked for
    std::string timingReason;  // a sentence on why, with what the timer check measured
    std::uint32_t repeats = 0; // each time is the median of this many
    std::vector<std::string> warnings;
    Times frameTime; // of all the frame's calls run back to back, by the wall clock
    std::optional<std::vector<CallCost>> otherCalls; // if they were timed; the costliest first
    std::uint32_t experiments = 0;                   // how many were in effect; the server's to set
};

} // namespace stillframe::protocol
