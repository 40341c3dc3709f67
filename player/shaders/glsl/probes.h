// A shader with probes between its statements. Each hands its number and some values to the
// recorder (recorder.h) when it is passed. Any thread.
#pragma once

#include "player/shaders/glsl/recorder.h"
#include "player/shaders/glsl/shader.h"
#include "player/shaders/trace/rows.h"

namespace stillframe::glsl {

// A value of more words is left out, since each word costs the driver's compiler time.
constexpr std::size_t mostWordsOfValue = 256;

struct Probe {
    enum class Moment : std::uint8_t {
        Whole,    // a step has run
        Begin,    // a step that calls functions is about to run
        End,      // that step has run
        Extra,    // the last step set this too, in an operand that is not always evaluated
        LoopExit, // control has left the loop
        Leave,    // control has come to a function's closing brace
        Inputs,
        Outputs,
    };
    enum class Role : std::uint8_t {
        Statement,
        Call, // the start of a function
        Return,
        Break,
        Discard,
        Test,
        LoopStep, // what a `for` does before its test
        LoopTest,
    };
    Moment moment = Moment::Whole;
    Role role = Role::Statement;
    std::size_t unit = 0;
    std::size_t statement = 0; // within the unit
    Span span;                 // what the step evaluates
    std::uint32_t line = 0;
    // The words after the probe's number: the result, then each value's computed indices and
    // scalars.
    std::optional<Type> result; // a test's, or what is returned
    std::vector<Access> values;
};

struct ProbedShader {
    std::vector<Probe> probes;
    std::vector<tracing::ProbeShape> shapes; // of each probe
    std::vector<std::string> sources;        // of each unit
    Takers takers;                           // that the recorder must have
    std::uint32_t rowWidth = 0;              // the recorder's
    std::uint32_t nextCell = 0;
};

// With fewer than all, the shader is all but unchanged, and serves to check a trace.
enum class Probed : std::uint8_t { Everything, Outputs, Nothing };

ProbedShader addProbes(const Shader& shader, const Recorder& recorder,
                       Probed probed = Probed::Everything);
// For Recorder::rowWidth.
std::uint32_t rowWidthFor(const Shader& shader);

inline bool isRecorded(const Type& type) {
    return type.words() != 0 && type.words() <= mostWordsOfValue;
}

// Edits that any change of the shader needs: `main` becomes `sfMain`, and buffers can be read.
// A control shader keeps its `main`, since barrier() may stand nowhere else.
Edits makeRoom(const Unit& unit, Stage stage = Stage::Fragment);
bool hasMain(const Unit& unit);

} // namespace stillframe::glsl
