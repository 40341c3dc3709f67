// A capture as steps that need one another, and what a reduction cuts from them. Plain values, in
// no API's terms.
#pragma once

#include "protocol/data/wire.h"

#include <string_view>

namespace stillframe::protocol {

// A position among the steps, which are in the order of a replay.
using StepId = std::uint32_t;
constexpr StepId noStep = UINT32_MAX;

// One call, or a few that stand and fall together.
struct Step {
    enum class Kind : std::uint8_t {
        Needed, // stays only while another needs it
        Fixed,  // stays as long as its owner
        // A cut may remove the rest.
        Draw,
        Transfer, // any other work that depends on the state
        State,
        Object, // one that may be reached in ways that the calls do not show
    };

    Kind kind = Kind::Fixed;
    bool idle = false; // it is known to change nothing
    StepId owner = noStep;
    std::vector<StepId> needs; // these stay with it, whatever a cut says
    std::uint32_t frame = 0;   // both from 1; 0 before the first
    std::uint32_t pass = 0;
    std::uint32_t draw = 0; // its number, if it is listed as one
    // Guesses. A later step with the same slot takes its place, unless that only adds to it.
    std::uint64_t slot = 0;
    bool addsToSlot = false;
    bool savesState = false;
    std::vector<StepId> selectors; // they choose what it sets

    bool readsState() const { return kind == Kind::Draw || kind == Kind::Transfer || savesState; }
};

struct Interval {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;

    std::uint64_t size() const { return end - begin; }
    bool operator==(const Interval&) const = default;
};

// N primitives take N times `stride` vertices or indices, and `extra` more.
struct Topology {
    std::uint32_t stride = 3;
    std::uint32_t extra = 0;
    bool startsAnywhere = true;
};

constexpr Topology pointList{1}, lineList{2}, lineStrip{1, 1}, triangleList{3};
constexpr Topology triangleStrip{2, 2}; // in pairs, which keeps their winding
constexpr Topology triangleFan{1, 2, false};
constexpr Topology anyFirstElements{1, 0, false};

// A draw that can be made smaller.
struct DrawSize {
    StepId step = noStep;
    std::uint32_t elements = 0;
    Topology topology;
    std::uint32_t instances = 1;
    bool instancesStartAnywhere = false;
};

// What a step puts into a buffer or an image.
struct StepData {
    StepId step = noStep;
    std::string name; // of the object
    std::uint64_t size = 0;
    std::uint32_t texelBytes = 0; // 0 if it has none, or they are not known
    std::uint64_t rowBytes = 0;   // the same
    bool isOfTarget = false;      // what an image held before the frame drew to it
    bool staysWhole = false;      // other bytes could make the GPU fault
};

struct StepShader {
    StepId step = noStep;
    std::string name;
    std::uint64_t size = 0;
};

struct StepList {
    std::vector<Step> steps;
    std::vector<DrawSize> sizes;
    std::vector<StepData> data;
    std::vector<StepShader> shaders;
};

struct Narrowing {
    StepId step = noStep;
    Interval elements;
    Interval instances;
};

// Replaces a step's data, but for the bytes that lie in one of `parts` and one of `columns`.
struct Flattening {
    StepId step = noStep;
    std::vector<Interval> parts;
    std::vector<Interval> columns;      // bytes within a row; none for all
    std::optional<std::uint64_t> texel; // where the one lies that fills the rest
    std::uint8_t byte = 0;              // which does, without that
};

struct Cut {
    Bytes removed; // by step; it may end early
    std::vector<Narrowing> narrowings;
    std::vector<Flattening> flattenings;
    bool strips = false; // labels, markers, call stacks and shaders' comments
};

// Throws WireError if a step names one that is not there.
void checkSteps(const StepList& list);
// The cut that removes only what is idle.
Cut withoutIdleSteps(const StepList& list);
std::vector<bool> keptSteps(const StepList& list, const Cut& cut);
void flatten(std::span<std::uint8_t> bytes, const StepData& data, const Flattening& how);
// How many of the original's bytes it leaves.
std::uint64_t bytesLeftBy(const StepData& data, const Flattening& how);

// Among the warnings of each reduced capture.
constexpr std::string_view reducedWarning =
    "This capture is reduced. Its picture is the reducer's own replay, which no program showed.";

} // namespace stillframe::protocol
