// The frame's structure, and what its parts cost. Plain values.
#pragma once

#include "protocol/data/frame_data.h"

namespace stillframe::protocol {

// The draws between the first and the last need not all belong: contexts may take turns.
struct DrawSet {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    std::uint32_t count = 0;

    void add(std::uint32_t draw) {
        first = count++ == 0 ? draw : first;
        last = draw;
    }
};

// A run of draws to the same targets.
struct Pass {
    std::string name;
    DrawSet draws;
};

struct OutlineNode {
    enum class Kind : std::uint8_t { Pass, Group, Marker, Draw, Frame };
    static constexpr std::size_t top = SIZE_MAX;

    Kind kind = Kind::Draw;
    std::size_t parent = top; // an earlier node
    std::string name;         // for a draw, its call
    DrawSet draws;            // at any depth below it; for a draw, itself
    std::uint32_t after = 0;  // the number of draws before it
    bool unclosed = false;    // a group that the frame never ends
};

struct OutlinedDraw {
    std::size_t node = 0;
    std::size_t pass = 0;
    std::string program;
};

struct Outline {
    std::vector<OutlineNode> nodes; // in the order in which they begin
    std::vector<Pass> passes;       // of the whole frame, markers or not
    std::vector<OutlinedDraw> draws;
    std::vector<std::string> warnings;
};

struct Total {
    std::string name;
    DrawSet draws;
    CounterRow sums;  // a value is empty if it does not add up, or a draw lacks it
    Times otherCalls; // empty unless they were timed
};

struct Totals {
    Total all;
    std::vector<Total> passes;
    std::vector<Total> markers; // by path, as in "Scene / Sky"; each includes those inside it
    std::vector<Total> programs;
};

// What most of a draw's time goes to.
struct Verdict {
    std::string bound;
    std::string reason;
};

} // namespace stillframe::protocol
