// Why a picture is wrong, and the experiments that change a replay. Plain values, in no API's
// terms.
#pragma once

#include "protocol/data/image.h"

namespace stillframe::protocol {

struct Experiment {
    enum class Kind : std::uint8_t { Shader, SwitchOff, State, Uniform };
    Kind kind = Kind::Shader;
    std::uint32_t id = 0;
    std::uint32_t firstDraw = 0; // for a shader, the draw whose program gets it
    std::uint32_t lastDraw = 0;
    std::string name;  // of the stage, the state or the uniform
    std::string value; // the source, or values separated by commas
};

enum class Overlay : std::uint8_t {
    Draw,
    Wireframe,
    Depth,
    Stencil,
    Overdraw,
    NotFinite,
    OnlyDraw,
    OnlyPass
};

// Each part is missing if the target lacks it or it cannot be read.
struct PixelValue {
    std::vector<double> color; // four channels
    std::optional<double> depth;
    std::optional<std::uint32_t> stencil;

    bool operator==(const PixelValue&) const = default;
};

// In the order in which a fragment meets them.
enum class Fate : std::uint8_t {
    Clipped,
    Culled,
    Scissor,
    Discarded,
    Alpha,
    Stencil,
    Depth,
    Passed
};

struct Fragment {
    Fate fate = Fate::Passed;
    std::optional<std::uint32_t> primitive;
    std::optional<bool> frontFacing;
    PixelValue output;                // of the shader, before blending
    std::vector<double> secondOutput; // if blending takes one
    std::optional<double> coverage;   // of a smoothed edge, by which its alpha is multiplied
};

struct PixelEvent {
    // A call between draws, such as an upload, is placed before the next or after the last.
    enum class When : std::uint8_t { At, Before, After };
    std::uint32_t draw = 0;
    std::string call;
    Fate fate = Fate::Passed; // that of the fragment that came furthest
    PixelValue before;
    PixelValue after;
    std::vector<Fragment> fragments; // none for a clear or a copy
    std::vector<std::string> warnings;
    When when = When::At;
};

struct PixelHistory {
    std::string target; // a resource's id
    std::vector<PixelEvent> events;
};

// A row of the draw's pipeline. Without a group, any of that name, whatever its index.
struct FaultedValue {
    std::string group;
    std::string name;
};

// All of it, or none.
struct TargetPixel {
    std::optional<std::uint32_t> output;
    std::optional<std::uint32_t> x;
    std::optional<std::uint32_t> y; // from the top
};

struct Finding {
    enum class Severity : std::uint8_t {
        Error,   // against the API's rules
        Warning, // allowed, but seldom meant
        Note,    // common in correct programs too
    };
    std::uint32_t draw = 0; // for a call between draws, the next one, or else the last
    Severity severity = Severity::Note;
    std::string kind;
    std::string cause; // one word, where a kind has several
    std::string text;
    std::string subject;        // what is at fault; findings about different ones are never folded
    bool mayBeOrdinary = false; // the draw is out of sight, as many are in any large scene
    std::vector<FaultedValue> values;
    TargetPixel pixel; // one that shows it
};

// What is known of one call beyond its arguments.
struct CallNote {
    std::uint64_t line = 0; // in the capture's log, from 1
    std::uint32_t draw = 0; // as in a Finding
    std::string call;
    std::string error;
    std::vector<std::string> messages;
    std::vector<std::string> stack; // innermost first
};

} // namespace stillframe::protocol
