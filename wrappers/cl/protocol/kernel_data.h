// What a simulator reports about one dispatch of a kernel, in no API's terms. Plain values.
#pragma once

#include "protocol/data/wire.h"

#include <array>

namespace stillframe::protocol {

struct Index3 {
    std::array<std::uint64_t, 3> at{};

    bool operator==(const Index3&) const = default;
    std::uint64_t product() const { return at[0] * at[1] * at[2]; }
    // "3,1" for two dimensions.
    std::string text(std::size_t dimensions, char separator = ',') const {
        std::string joined = std::to_string(at[0]);
        for (std::size_t axis = 1; axis < dimensions; ++axis)
            joined += separator + std::to_string(at[axis]);
        return joined;
    }
    static auto fields(auto& self) { return std::tie(self.at[0], self.at[1], self.at[2]); }
};

struct SourceLine {
    std::uint32_t file = 0; // a position in DispatchInfo::files
    std::uint32_t line = 0; // from 1; 0 if unknown

    auto operator<=>(const SourceLine&) const = default;
};

struct KernelFile {
    std::string name;
    std::string text;
};

// Its members follow it, one level deeper.
struct Variable {
    std::string name;
    std::string type;
    std::string value;
    std::uint32_t depth = 0;
};

// Something that keeps a kernel from being simulated.
struct Obstacle {
    std::string feature;
    SourceLine place;
};

struct KernelMemory {
    std::string name;
    std::string space;
    std::string type; // of an element
    std::uint64_t count = 0;
};

struct DispatchInfo {
    std::string kernel;
    std::uint64_t number = 0;
    std::uint32_t dimensions = 1;
    Index3 offset;
    Index3 global;
    Index3 group;
    std::string options;
    std::vector<KernelFile> files;
    std::vector<Obstacle> obstacles; // if there are any, the rest is empty
    std::vector<Variable> arguments;
    std::vector<KernelMemory> memories;
    std::vector<std::string> notes;
};

// What one work-item did towards a finding.
struct Witness {
    SourceLine place;
    Index3 item;
    std::string action;
};

struct KernelFinding {
    std::string kind;
    std::string summary;
    std::vector<Witness> witnesses; // of the first time
    std::uint64_t count = 0;
};

// Of one argument's elements, as simulated and as the device left them.
struct OutputComparison {
    std::string name;
    std::uint64_t compared = 0;
    std::uint64_t differing = 0;
    std::string detail; // the first difference, and the largest
};

struct KernelReport {
    std::vector<KernelFinding> findings;
    std::vector<OutputComparison> outputs;
    std::vector<Obstacle> obstacles; // met on the way
    std::vector<Index3> groups;      // those that ran to their end, unless all did
    std::uint64_t checkedGroups = 0;
    std::uint64_t totalGroups = 0;
    std::string printed;
    std::vector<std::string> notes;
};

// A simulation repeats exactly, so this is all that it takes to come back to a moment.
struct KernelMoment {
    Index3 item;
    std::uint64_t steps = 0; // instructions that the item has run
};

struct BreakPoint {
    SourceLine place;
    std::string condition;
};

struct StackFrame {
    std::string function;
    SourceLine place;
};

struct KernelStop {
    KernelMoment moment;
    Index3 localItem;
    Index3 group;
    std::string reason; // start, step, breakpoint, finished or paused
    std::string note;
    std::vector<StackFrame> stack; // the innermost first; empty once the item has finished
};

struct ItemValue {
    Index3 item;
    std::optional<std::string> value; // empty if the item never comes there
};

// A member is empty where the memory has no such state.
struct MemoryRow {
    std::string before;
    std::string now;
    std::string device;
};

struct MemoryRows {
    KernelMemory memory;
    std::vector<MemoryRow> rows;
};

} // namespace stillframe::protocol
