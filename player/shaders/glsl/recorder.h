// The GLSL functions that probes call, and the buffer that they write to. Any thread.
#pragma once

#include "player/shaders/glsl/tokens.h"

#include <array>
#include <set>

namespace stillframe::glsl {

// How the buffer starts. Words follow it.
struct RecordHeader {
    static constexpr std::uint32_t any = UINT32_MAX;
    enum class End : std::uint32_t { None, Finished, Discarded };

    // A vertex's id, instance and draw; an invocation's global id; or a primitive, and then the
    // invocation or the bits of gl_TessCoord.yx.
    std::array<std::uint32_t, 3> wanted{any, any, any};
    std::uint32_t room = 0;    // the last word, which takes all that does not fit
    std::uint32_t claimed = 0; // counts the wanted invocations; the one that finds 0 is recorded
    std::uint32_t length = 0;  // just past the last word of the steps
    End end = End::None;
};

// A trace's words: the outputs' probes, and from here on all others.
constexpr std::uint32_t firstStepWord = 4096;
// A search's words, for each probe: how many invocations it stopped, and the id of one.
constexpr std::uint32_t wordsPerFinding = 4;

// A list's words: the other two numbers of each invocation that has the first one wanted.

// A function that takes a value of that type, or with none a probe's number.
struct Taker {
    std::string type;
    std::uint32_t cell = 0; // the first, if the trace is taken row by row

    std::string name() const;
    auto operator<=>(const Taker&) const = default;
};
using Takers = std::set<Taker>;

struct Recorder {
    enum class Task : std::uint8_t { Trace, FindNotFinite, ListIds };
    Task task = Task::Trace;
    Stage stage = Stage::Fragment;
    bool es = false;
    std::uint32_t binding = 0;
    bool knowsDraw = false;     // gl_DrawIDARB
    std::uint32_t rowWidth = 0; // if not 0, a trace's words are those of trace/rows.h

    // Both are on one line.
    std::string prototypes(const Takers& takers) const;
    std::string definitions(const Takers& takers) const;
    // For desktop OpenGL, where the definitions are a shader object of their own.
    std::string extensions(const Takers& takers) const;
};

} // namespace stillframe::glsl
