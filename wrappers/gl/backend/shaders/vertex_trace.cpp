// Traces one vertex. Its call is made again with points, so that the vertex keeps its ids, and its
// real outputs come at a known place of a transform feedback.
#include "player/player_loop.h"
#include "player/shaders/glsl/es_upgrade.h"
#include "wrappers/gl/backend/inspect/mesh.h"
#include "wrappers/gl/backend/inspect/vertex_outputs.h"
#include "wrappers/gl/backend/shaders/probed_stage.h"
#include "wrappers/gl/backend/shaders/vertex_rows.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using player::BadRequest;
using Outputs = std::vector<glsl::Output>;

constexpr std::size_t mostFedBackBytes = 256U << 20;

VertexRow findWanted(Replayer& replayer, const protocol::TraceShader& request) {
    const protocol::ShaderInvocation& wanted = request.invocation;
    std::uint64_t passed = 0;
    const RowSearch search =
        findRow(replayer, prepareMesh(replayer, request.draw), [&](const VertexRow& row) {
            return wanted.instance.value_or(row.instance) == row.instance && passed++ == wanted.x;
        });
    if (search.found)
        return *search.found;
    if (passed == 0)
        throw BadRequest(fmt::format(
            "draw {} has no {}. FD/Mesh.xml lists its vertices.", player::numberOf(request.draw),
            wanted.instance ? fmt::format("instance {}", *wanted.instance) : "vertices"));
    throw BadRequest(
        fmt::format("draw {} has no vertex {}. Give a row of FD/Mesh.xml, from 0 to {}.",
                    player::numberOf(request.draw), wanted.x, passed - 1));
}

class VertexTracer {
public:
    VertexTracer(Replayer& replayer, const protocol::TraceShader& request)
        : m_replayer(replayer), m_features(replayer.device().features()), m_draw(request.draw),
          m_row(findWanted(replayer, request)) {}

    protocol::ShaderTrace trace(Calls calls) {
        goToCall();
        const DebuggedStage stage(m_replayer, m_draw, glsl::Stage::Vertex);
        const bool knowsDraw = m_row.amongSubDraws && !stage.shader().es &&
                               m_features.has("GL_ARB_shader_draw_parameters");
        const ProbedStage probed(
            m_replayer, stage,
            {.alone = true, .knowsDraw = knowsDraw, .repeats = true, .calls = calls});
        const ProbedStage::Wanted wanted =
            m_row.fromArrays
                ? ProbedStage::Wanted{m_row.id, m_row.instance, knowsDraw ? m_row.subDraw : 0}
                : ProbedStage::anyOne;
        std::optional<glsl::Steps> steps = probed.trace([&](std::uint32_t words) {
            goToCall();
            const ScopedSwitch discard(GL_RASTERIZER_DISCARD, true);
            return probed.record(wanted, words, [&] { drawPoints(); });
        });
        if (!steps)
            throw BadRequest(fmt::format("the driver does not run the vertex shader for vertex {} "
                                         "of draw {}. See what FD/Advice.xml says of the draw.",
                                         m_row.row, player::numberOf(m_draw)));
        check(stage, *steps);
        if (!m_row.fromArrays &&
            std::ranges::count(steps->trace.inputs, "gl_VertexID", &protocol::ShaderVariable::name))
            steps->trace.warnings.emplace_back(
                "gl_VertexID is undefined between glBegin and glEnd.");
        return std::move(steps->trace);
    }

private:
    // Runs what comes before it in the draw, but draws nothing.
    void goToCall() {
        m_calls = prepareMesh(m_replayer, m_draw);
        setAsideEffects(m_replayer, m_calls);
        if (!m_row.fromArrays)
            m_replayer.invalidate();
        for (std::size_t at = 0; at < m_row.call; ++at)
            if (!makesVertices(m_calls.calls[at]))
                m_replayer.executor().run(m_calls.calls[at]);
        clearErrors();
    }

    void drawPoints() {
        const Call call = m_calls.calls[m_row.call];
        if (m_row.fromArrays) {
            CallBuffer points;
            points.append(call.bytes());
            points.setWord(call.command().find("mode").value_or(0), GL_POINTS);
            return m_replayer.executor().run(points.last());
        }
        glBegin(GL_POINTS);
        m_replayer.executor().run(call);
        glEnd();
    }

    static std::string feedbackName(const DebuggedStage& stage, const glsl::Output& output) {
        const glsl::Variable& variable = stage.shader().variables[output.variable];
        const glsl::Type* type = &variable.type;
        while (type->kind == glsl::Type::Kind::Array)
            type = type->parts.data();
        // The API knows a block by its own name, not by that of its instance.
        const bool instance = variable.inBlock && type->kind == glsl::Type::Kind::Struct;
        return glsl::originalName(instance
                                      ? type->tag + output.leaf.path.substr(variable.name.size())
                                      : output.leaf.path);
    }

    // Empty if the driver refuses.
    std::vector<std::uint32_t> feedBackReal(const DebuggedStage& stage,
                                            const Outputs& outputs) try {
        ProgramVariant variant = stage.unchangedAlone();
        std::size_t words = 0;
        for (const glsl::Output& output : outputs) {
            variant.feedback.push_back(feedbackName(stage, output));
            words += output.leaf.type.words();
        }
        if (outputs[0].leaf.type.wordsPerScalar() == 2 && words % 2 != 0) {
            variant.feedback.emplace_back("gl_SkipComponents1");
            ++words;
        }
        const std::size_t size = (m_row.rowInCall + 1) * words * 4;
        goToCall();
        const ScopedVariant scoped(m_replayer, variant);
        // A shader with xfb_offset lays out a feedback of its own instead.
        if (size > mostFedBackBytes || mayUse(m_replayer, "xfb_"))
            return {};
        const auto bytes = feedBack(m_features, GL_POINTS, words * 4, m_row.rowInCall + 1, size,
                                    [&] { drawPoints(); });
        std::vector<std::uint32_t> real(bytes && bytes->size() == size ? words : 0);
        if (bytes && !real.empty())
            std::memcpy(real.data(), &(*bytes)[size - words * 4], words * 4);
        return real;
    } catch (const NoVariant&) {
        return {};
    }

    // Before it is fed back, a built-in colour is clamped.
    void clampColor(glsl::Output& output) const {
        if (!output.leaf.path.starts_with("gl_") || !output.leaf.path.ends_with("Color") ||
            getInteger(GL_CLAMP_VERTEX_COLOR) == GL_FALSE)
            return;
        for (auto& bits : output.scalars)
            if (bits)
                bits = std::bit_cast<std::uint32_t>(
                    std::clamp(std::bit_cast<float>(std::uint32_t(*bits)), 0.0F, 1.0F));
    }

    void check(const DebuggedStage& stage, glsl::Steps& steps) {
        Outputs outputs = steps.outputs;
        std::ptrdiff_t room = getInteger(GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS) - 1;
        std::erase_if(outputs, [&](const glsl::Output& one) {
            return one.leaf.path == "gl_ClipVertex" ||
                   (room -= std::ptrdiff_t(one.leaf.type.words())) < 0;
        });
        // Doubles must be aligned.
        std::stable_partition(outputs.begin(), outputs.end(), [](const glsl::Output& one) {
            return one.leaf.type.wordsPerScalar() == 2;
        });
        std::vector<std::uint32_t> real;
        if (!outputs.empty() && (real = feedBackReal(stage, outputs)).empty()) {
            std::erase_if(outputs,
                          [](const glsl::Output& one) { return one.leaf.path != "gl_Position"; });
            if (!outputs.empty() && !(real = feedBackReal(stage, outputs)).empty())
                steps.trace.warnings.emplace_back("Only gl_Position is checked against the real "
                                                  "draw: the driver cannot feed back the rest.");
        }
        std::span<const std::uint32_t> rest(real);
        for (glsl::Output& output : real.empty() ? std::span<glsl::Output>() : outputs) {
            clampColor(output);
            steps.trace.compared.push_back(glsl::compare(
                output, glsl::takeScalars(output.leaf.type, rest), toleranceOf(stage)));
        }
        concludeCheck(steps.trace, steps.outputs.empty()
                                       ? "the shader sets no output."
                                       : "the driver cannot feed back its outputs.");
    }

    Replayer& m_replayer;
    const Features& m_features;
    std::uint32_t m_draw;
    VertexRow m_row;
    DrawCalls m_calls;
};

} // namespace

protocol::ShaderTrace traceVertex(Replayer& replayer, const protocol::TraceShader& request,
                                  Calls calls) {
    seekStage(replayer, request.draw, glsl::Stage::Vertex);
    return VertexTracer(replayer, request).trace(calls);
}

} // namespace stillframe::gl
