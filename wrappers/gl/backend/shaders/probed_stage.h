// A stage with probes in it, and the buffer through which they report. The player's thread.
#pragma once

#include "player/shaders/glsl/steps.h"
#include "player/shaders/trace/check.h"
#include "wrappers/gl/backend/shaders/debugged_stage.h"

namespace stillframe::gl {

class Backend;

// Whether NVIDIA's compiler is told to leave functions as they are. With a copy of the probes for
// each call, it takes seven times as long.
enum class Calls : bool { Inlined, Kept };

class ProbedStage {
public:
    struct Options {
        glsl::Recorder::Task task = glsl::Recorder::Task::Trace;
        bool alone = false;     // a vertex shader with no stage after it
        bool knowsDraw = false; // which draw of a call that makes several
        glsl::Probed probed = glsl::Probed::Everything;
        bool repeats = false; // `draw` can be called many times, and each is like the first
        Calls calls = Calls::Inlined;
    };
    using Wanted = std::array<std::uint32_t, 3>; // as in the RecordHeader
    static constexpr Wanted anyOne = glsl::RecordHeader().wanted;

    ProbedStage(Replayer& replayer, const DebuggedStage& stage, Options options);

    const std::vector<glsl::Probe>& probes() const { return m_first.shader.probes; }
    // Calls `draw` with the probed shader in use, and with room for that many words. With no room
    // for a step, only the header counts.
    glsl::Recording record(Wanted wanted, std::uint32_t words, const std::function<void()>& draw,
                           std::uint32_t skipped = 0) const;

    // `run` goes to the draw's start and calls `record`; again if it needs more room. Empty if the
    // wanted invocation did not run.
    std::optional<glsl::Steps>
    trace(const std::function<glsl::Recording(std::uint32_t words)>& run) const;

private:
    struct Probing {
        glsl::Recorder recorder;
        glsl::ProbedShader shader;
        ProgramVariant variant;
    };

    Probing probe(std::uint32_t rowWidth) const;
    glsl::Recording run(const Probing& probing, const glsl::RecordHeader& initial,
                        const std::function<void()>& draw, std::uint32_t times = 1) const;
    std::optional<glsl::Recording> recordRows(Wanted wanted, bool onlyHeader,
                                              const std::function<void()>& draw) const;
    void addUniforms(glsl::Steps& steps) const;
    void warnOfInactive(glsl::Steps& steps) const;

    Replayer& m_replayer;
    const DebuggedStage& m_stage;
    Options m_options;
    Probing m_first;                          // row by row, if it can be
    mutable std::optional<Probing> m_storing; // where that fails
};

// How far a traced float may lie from the real one, as a share of the value, and still be close.
double toleranceOf(const DebuggedStage& stage);
using tracing::concludeCheck;

// The kinds of trace.
protocol::ShaderTrace traceFragment(Backend& backend, const protocol::TraceShader& request,
                                    Calls calls);
protocol::ShaderTrace traceVertex(Replayer& replayer, const protocol::TraceShader& request,
                                  Calls calls);
protocol::ShaderTrace tracePrimitive(Replayer& replayer, const protocol::TraceShader& request);
protocol::ShaderTrace traceInvocation(Replayer& replayer, const protocol::TraceShader& request,
                                      Calls calls);

} // namespace stillframe::gl
