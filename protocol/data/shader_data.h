// What a shader did. Plain values, in no API's terms.
#pragma once

#include "protocol/data/debugging_data.h"

namespace stillframe::protocol {

// One run of a shader within a draw.
struct ShaderInvocation {
    enum class Kind : std::uint8_t { Fragment, Vertex, Compute, Geometry, Control, Evaluation };
    // For the last three, x is the primitive or the patch, and y the run of the shader within it.
    Kind kind = Kind::Fragment;
    std::uint32_t x = 0; // of a pixel or an invocation; or a row of the draw's mesh
    std::uint32_t y = 0; // for a pixel, from the top
    std::uint32_t z = 0;
    std::optional<std::uint32_t> instance; // the row then counts within it
    // Only for a pixel.
    std::uint32_t output = 0;
    std::optional<std::uint32_t> fragment; // among those of the draw there
    std::optional<std::uint32_t> primitive;
    std::optional<std::uint32_t> sample;
};

struct ShaderVariable {
    std::string name; // the whole path, such as lights[1].color
    std::string type;
    std::string value;
    std::vector<ShaderVariable> parts;
    std::uint32_t local = 0; // tells locals of one name apart; 0 for any other
};

struct ShaderStep {
    enum class Kind : std::uint8_t { Statement, Call, Return, Discard, Test, LoopCut };
    Kind kind = Kind::Statement;
    std::uint32_t source = 0; // which of the stage's
    std::uint32_t line = 0;
    std::string function;
    std::uint32_t depth = 0;
    std::optional<std::uint32_t> caller;  // the step that called this function
    std::string condition;                // what a test came to
    std::vector<ShaderVariable> set;      // by the time that its calls have returned
    std::vector<std::uint32_t> forgotten; // locals whose scope has ended before it
};

enum class Match : std::uint8_t { Equal, Close, Unchecked, Differs };

// One output, as traced and as the unchanged shader gives it.
struct ComparedOutput {
    Match match = Match::Equal;
    std::string name;
    std::string traced;
    std::string real;
};

struct FirstNotFinite {
    std::uint32_t step = 0;
    std::string name;
};

struct ShaderTrace {
    enum class Ending : std::uint8_t { Finished, Discarded, Cut };
    std::string stage; // as the pipeline names it
    std::vector<std::string> sources;
    std::vector<Fragment> fragments; // of the draw at that pixel
    std::optional<std::uint32_t> fragment;
    std::optional<std::uint32_t> sample;
    std::uint32_t samples = 0;
    std::vector<ShaderVariable> inputs;
    std::vector<ShaderVariable> uniforms;
    std::vector<ShaderStep> steps;
    std::vector<ShaderVariable> outputs;
    Ending ending = Ending::Finished;
    Match match = Match::Unchecked;
    std::vector<ComparedOutput> compared;
    std::optional<FirstNotFinite> notFinite;
    std::vector<std::string> warnings;
};

struct ShaderValues {
    std::string type;
    std::uint32_t components = 0;
    Image image;   // a truth value is 0 or 1, and a double is rounded to a float
    Bytes reached; // for each pixel, whether a fragment that came to the line is seen there
    std::vector<std::string> warnings;
};

// A line that is the first to set a NaN or an infinity, for some of a draw's invocations.
struct NotFiniteLine {
    std::string stage;
    std::uint32_t source = 0;
    std::uint32_t line = 0;
    std::uint32_t count = 0;
    std::optional<ShaderInvocation> example;
};

struct NotFiniteLines {
    std::vector<NotFiniteLine> lines;
    std::vector<std::string> warnings;
};

} // namespace stillframe::protocol
