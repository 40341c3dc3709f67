// Traces one invocation of a geometry or a tessellation shader. It is checked against a run in
// which only what it puts out is recorded.
#include "wrappers/gl/backend/inspect/mesh.h"
#include "wrappers/gl/backend/shaders/probed_stage.h"
#include "wrappers/gl/state/draw_ranges.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using glsl::Stage;
using player::BadRequest;
using Kind = protocol::ShaderInvocation::Kind;
using Points = std::set<std::array<std::uint32_t, 2>>;

constexpr std::uint32_t wordsOfPoints = 1 << 18;

class PrimitiveTracer {
public:
    PrimitiveTracer(Replayer& replayer, const protocol::TraceShader& request, Stage stage)
        : m_replayer(replayer), m_draw(request.draw), m_asked(request.invocation),
          m_stage(replayer, m_draw, stage), m_wanted{m_asked.x, m_asked.y, 0} {}

    protocol::ShaderTrace trace() {
        if (m_asked.instance.value_or(0) != 0)
            throw BadRequest("OpenGL does not tell that stage its instance, so only the first can "
                             "be traced. Leave out instance=.");
        if (m_asked.kind == Kind::Evaluation) {
            const Points points = pointsOfPatch();
            if (m_asked.y >= points.size())
                throw BadRequest(tracing::whyNoInvocation(m_asked, m_draw, points.size()));
            std::ranges::copy(*std::next(points.begin(), m_asked.y), m_wanted.begin() + 1);
        }
        const ProbedStage probed(m_replayer, m_stage, {});
        glsl::Recording last;
        std::optional<glsl::Steps> steps;
        if (std::ranges::count(m_wanted, glsl::RecordHeader::any) == 0)
            steps = probed.trace([&](std::uint32_t words) { return last = record(probed, words); });
        if (!steps)
            throw BadRequest(tracing::whyNoInvocation(m_asked, m_draw, 0));
        const ProbedStage plain(m_replayer, m_stage, {.probed = glsl::Probed::Outputs});
        const auto storesOf = [&](const ProbedStage& one, const glsl::Recording& recording) {
            return readStores(m_stage.shader(), one.probes(), recording);
        };
        const std::vector<glsl::Output> stored = storesOf(probed, last);
        for (const glsl::Output& one : stored)
            steps->trace.outputs.push_back(describe(one.leaf.path, one.leaf.type, one.scalars));
        checkStores(steps->trace, stored, storesOf(plain, record(plain, last.words.size())),
                    toleranceOf(m_stage));
        if (m_isAmbiguous)
            steps->trace.warnings.emplace_back(
                "Primitives count anew in each of the draws or instances that this call makes. "
                "The driver has chosen which of those is traced.");
        return std::move(steps->trace);
    }

private:
    // Primitives count anew in each instance, so only the first is drawn.
    void run(Call call) {
        CallBuffer single;
        single.append(call.bytes());
        if (const auto instances = call.command().find("instancecount"))
            single.setWord(*instances, call.arguments().at<GLint>(*instances) > 0 ? 1 : 0);
        if (call.command().has(Trait::Arrays)) {
            const Features& features = m_replayer.device().features();
            const PreparedCall prepared(single.last(), m_replayer.names(), features);
            const std::vector<SubDraw> draws = subDrawsOf(features, prepared.arguments());
            m_isAmbiguous |= draws.size() > 1 || (!draws.empty() && draws[0].instances > 1);
        }
        m_replayer.executor().run(single.last());
    }

    glsl::Recording record(const ProbedStage& probed, std::uint32_t words) {
        const DrawCalls draw = prepareMesh(m_replayer, m_draw);
        setAsideEffects(m_replayer, draw);
        if (draw.calls.size() > 1)
            m_replayer.invalidate();
        m_isAmbiguous = draw.callsLists;
        const ScopedSwitch discard(GL_RASTERIZER_DISCARD, true);
        return probed.record(m_wanted, words, [&] {
            for (const Call call : draw.calls)
                run(call);
        });
    }

    // A driver evaluates them in any order, and some twice. So they count by their coordinates.
    Points pointsOfPatch() {
        const ProbedStage listing(
            m_replayer, m_stage,
            {.task = glsl::Recorder::Task::ListIds, .probed = glsl::Probed::Nothing});
        const glsl::Recording list = record(listing, wordsOfPoints);
        Points points;
        for (std::size_t at = 0; at < std::min(list.header.claimed, wordsOfPoints / 2 - 1); ++at)
            points.insert({list.words[2 * at], list.words[2 * at + 1]});
        return points;
    }

    Replayer& m_replayer;
    std::uint32_t m_draw;
    protocol::ShaderInvocation m_asked;
    DebuggedStage m_stage;
    ProbedStage::Wanted m_wanted;
    bool m_isAmbiguous = false;
};

} // namespace

protocol::ShaderTrace tracePrimitive(Replayer& replayer, const protocol::TraceShader& request) {
    const std::map<Kind, Stage> stages{{Kind::Geometry, Stage::Geometry},
                                       {Kind::Control, Stage::Control},
                                       {Kind::Evaluation, Stage::Evaluation}};
    const Stage stage = stages.at(request.invocation.kind);
    seekStage(replayer, request.draw, stage);
    if (callsOfDraw(replayer, request.draw).choosesPrograms())
        throw BadRequest(fmt::format("draw {} is a display list that chooses its own program, so "
                                     "that stage cannot be traced. Trace a vertex of it.",
                                     player::numberOf(request.draw)));
    return PrimitiveTracer(replayer, request, stage).trace();
}

} // namespace stillframe::gl
