// One replay looks at every draw, and reads its answers in batches. A second goes only to the draws
// that wrote nothing, and to the batches that made a NaN.
#include "wrappers/gl/advice/advice.h"

#include "player/player_loop.h"
#include "wrappers/gl/advice/advice_barriers.h"
#include "wrappers/gl/backend/debug/draw_images.h"
#include "wrappers/gl/backend/inspect/missing.h"
#include "wrappers/gl/state/context_state.h"

#include <cmath>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using Severity = Finding::Severity;

constexpr std::size_t drawsInABatch = 256;
constexpr std::size_t maxTargetsInABatch = 4;
constexpr std::size_t maxNanFindings = 100; // each costs a read of the whole target

// The program counts their samples or primitives, so they need write nothing.
std::set<std::uint32_t> drawsInQueries(const CaptureFile& file) {
    std::set<std::uint32_t> draws;
    std::set<GLenum> active;
    for (std::size_t at = 0; at < file.calls().size(); ++at) {
        const Call call = file.calls()[at];
        if (call.command().name.starts_with("glBeginQuery") &&
            call.arguments().at(0) != GL_TIME_ELAPSED)
            active.insert(call.arguments().at(0));
        else if (call.command().name.starts_with("glEndQuery"))
            active.erase(call.arguments().at(0));
        if (call.is(CallFlag::DrawBegin) && !active.empty())
            draws.insert(file.drawAt(at));
    }
    return draws;
}

class Adviser {
public:
    explicit Adviser(Replayer& replayer)
        : m_replayer(replayer), m_file(replayer.file()), m_queried(drawsInQueries(m_file)),
          m_hasBarriers(std::ranges::any_of(m_file.calls(), [](Call call) {
              return call.command().name.starts_with("glTextureBarrier");
          })) {}

    Findings run() {
        adviseOnCalls(m_findings, m_file);
        for (const auto& [draw, key] : findMissingUses(m_replayer).reads)
            m_findings.push_back(
                {draw, Severity::Warning, "not-captured", "",
                 "Its replay is not true, and is not judged, as " + whyLeftOut(m_replayer, key)});
        for (std::uint32_t draw = 1; draw <= m_file.drawCount(); ++draw) {
            m_barriers.followCalls(m_file.draw(draw).begin);
            survey(draw);
            if (draw % drawsInABatch == 0 || draw == m_file.drawCount() ||
                m_sums.size() >= maxTargetsInABatch ||
                m_file.draw(draw + 1).context != m_file.draw(draw).context)
                finishBatch(draw);
        }
        m_barriers.followCalls(m_file.calls().size());
        for (const auto& [draw, suspicion] : m_suspects) {
            player::reportProgress("Looking for causes", draw, m_file.drawCount());
            if (suspicion.empty && m_unexamined.contains(draw))
                m_findings.push_back({draw, Severity::Warning, "wrote-nothing", "unknown",
                                      "No fragment of its display list passes all the tests.", "",
                                      true});
            else if (suspicion.empty)
                m_findings.push_back(
                    explainEmptyDraw(m_replayer, draw, !m_unclearedDepth.contains(draw)));
            else if (m_nanFindings < maxNanFindings)
                findNan(draw, suspicion.outputs);
        }
        adviseOnUniforms(m_findings, m_replayer);
        return std::move(m_findings);
    }

private:
    struct Suspicion {
        bool empty = false;
        std::vector<GLuint> outputs; // that may have had a NaN
    };
    struct Sum {
        OutputSum values;
        std::vector<std::uint32_t> draws;
    };

    void survey(std::uint32_t draw) {
        m_replayer.seekBefore(draw);
        if (m_replayer.experiments().switchesOff(draw) ||
            findMissingUses(m_replayer).reads.contains(draw))
            return;
        if (m_replayer.inList())
            return m_findings.push_back(
                {draw, Severity::Note, "not-examined", "display-list",
                 "It is not examined, as it is made while a display list is "
                 "being compiled."});
        if (!m_replayer.executor().conditionPasses())
            return m_findings.push_back({draw, Severity::Note, "wrote-nothing", "conditional",
                                         "Conditional rendering holds it back."});
        adviseOnFramebuffer(m_findings, m_replayer, draw);
        const DrawCalls calls = callsOfDraw(m_replayer, draw);
        const std::optional<Call> first = calls.first();
        if (!first)
            return;
        const std::vector<Binding> bindings = bindingsOf(m_replayer, first, calls.readsArrays());
        // A list may set state of its own before it draws.
        const bool stateKnown =
            !calls.callsLists || std::ranges::all_of(calls.calls, leavesStateAlone);
        if (!stateKnown)
            return surveyList(draw, calls, bindings);
        adviseOnTextures(m_findings, m_replayer, draw, bindings, m_hasBarriers);
        m_barriers.followDraw(draw, bindings);
        if (calls.readsArrays())
            adviseOnArrays(m_findings, m_replayer, draw);
        adviseOnBlocks(m_findings, draw, bindings);
        if (drawKindOf(*first) == DrawKind::Clear && !calls.callsLists)
            adviseOnClear(m_findings, draw, *first, bindings);
        const bool writes = followWrites(draw, bindings);
        if (std::ranges::count(calls.calls, DrawKind::Geometry, drawKindOf) == 0 ||
            servesAnotherEnd(draw, bindings))
            return;
        if (!writes)
            return m_findings.push_back(
                {draw, Severity::Warning, "wrote-nothing", "masked",
                 features().since(30, 30) && glIsEnabled(GL_RASTERIZER_DISCARD)
                     ? "It writes nothing: GL_RASTERIZER_DISCARD is on."
                     : "It writes nothing: it has no target, or every write mask is off. See "
                       "Pipeline/OM."});
        if (!features().fixedFunction() && programOfStage(features(), GL_VERTEX_SHADER) == 0)
            return m_findings.push_back(
                {draw, Severity::Warning, "wrote-nothing", "no-program",
                 "It writes nothing that is defined: no program is in use."});
        sumOutputs(draw);
        countSamples(draw);
    }

    // Its draws meet state that the list itself sets, so only their outcome can be seen.
    void surveyList(std::uint32_t draw, const DrawCalls& calls,
                    const std::vector<Binding>& bindings) {
        const Call change = *std::ranges::find_if_not(calls.calls, leavesStateAlone);
        m_unexamined.insert(draw);
        m_findings.push_back(
            {draw, Severity::Note, "not-examined", "display-list",
             fmt::format(
                 "Its display list sets state of its own, as with {}, so it is skipped: its "
                 "textures, arrays and outputs are not examined.",
                 change.command().name)});
        followWrites(draw, bindings);
        const bool onlyRasterizes = std::ranges::all_of(calls.calls, [](Call call) {
            return (drawKindOf(call) == DrawKind::None || drawKindOf(call) == DrawKind::Geometry) &&
                   !call.command().find(NameClass::Program);
        });
        if (onlyRasterizes && !servesAnotherEnd(draw, bindings))
            countSamples(draw);
    }

    void countSamples(std::uint32_t draw) {
        if (!features().since(15, 30))
            return m_findings.push_back({draw, Severity::Note, "not-examined", "no-queries",
                                         "Whether it writes anything is not examined: its context "
                                         "has no occlusion queries."});
        m_replayer.seekBefore(draw);
        m_queries.emplace_back(draw, beginSampleQuery(features()));
        m_replayer.seekAfter(draw);
        endSampleQuery(features());
    }

    static bool leavesStateAlone(Call call) {
        const Command& command = call.command();
        return command.has(Trait::InPrimitive | Trait::Draw | Trait::Pseudo) ||
               command.action == Action::Begin ||
               std::ranges::any_of(
                   std::array{"Matrix", "Translate", "Rotate", "Scale", "Shade"},
                   [&](const char* word) { return command.name.find(word) != std::string::npos; });
    }

    // Whether it may write a target.
    bool followWrites(std::uint32_t draw, const std::vector<Binding>& bindings) {
        bool writes = false;
        for (const Binding& binding : bindings) {
            writes = writes || (binding.writes && binding.stage == protocol::StageId::OM);
            if (binding.slot != "depth" || binding.stage != protocol::StageId::OM ||
                !binding.resource)
                continue;
            if (binding.writes && !rasterizes(m_file, draw))
                m_clearedDepth.insert(*binding.resource);
            if (!m_clearedDepth.contains(*binding.resource))
                m_unclearedDepth.insert(draw);
        }
        return writes;
    }

    // It is drawn for a query, a buffer or an image, or to pick objects.
    bool servesAnotherEnd(std::uint32_t draw, const std::vector<Binding>& bindings) const {
        return m_queried.contains(draw) ||
               (features().legacy() && getInteger(GL_RENDER_MODE) != GL_RENDER) ||
               std::ranges::any_of(bindings, [](const Binding& one) {
                   return one.writes && one.stage != protocol::StageId::OM;
               });
    }

    void sumOutputs(std::uint32_t draw) {
        const bool shaded = programOfStage(features(), GL_FRAGMENT_SHADER) != 0 ||
                            (features().legacy() && glIsEnabled(GL_FRAGMENT_PROGRAM_ARB));
        if (!shaded || !features().since(30, 32, "GL_EXT_color_buffer_float"))
            return;
        const GLuint framebuffer = framebufferOf(m_replayer, draw);
        for (const auto& [output, image] : imagesOf(m_replayer, framebuffer)) {
            if (const auto target = describeTarget(m_replayer, framebuffer, output)) {
                Sum& sum = m_sums[{output, target->size.width, target->size.height}];
                sum.values.add(m_replayer, draw, *target, false);
                sum.draws.push_back(draw);
            }
            m_replayer.seekBefore(draw);
        }
    }

    void finishBatch(std::uint32_t draw) {
        player::reportProgress("Looking at each draw", draw, m_file.drawCount());
        for (const auto& [queried, name] : std::exchange(m_queries, {}))
            if (!anySamples(features(), name))
                m_suspects[queried].empty = true;
        for (auto& [key, sum] : std::exchange(m_sums, {}))
            if (std::ranges::any_of(sum.values.take(m_replayer),
                                    [](float value) { return !std::isfinite(value); }))
                for (const std::uint32_t suspect : sum.draws)
                    m_suspects[suspect].outputs.push_back(std::get<0>(key));
    }

    void findNan(std::uint32_t draw, const std::vector<GLuint>& outputs) {
        for (const GLuint output : outputs) {
            m_replayer.seekBefore(draw);
            const DrawTarget target =
                describeTarget(m_replayer, framebufferOf(m_replayer, draw), output)
                    .value_or(DrawTarget());
            OutputSum sum;
            sum.add(m_replayer, draw, target, true);
            const std::vector<float> values = sum.take(m_replayer);
            std::vector<std::size_t> pixels;
            bool nan = false;
            for (std::size_t at = 0; at < values.size(); ++at) {
                if (!std::isfinite(values[at]) && (pixels.empty() || pixels.back() != at / 4))
                    pixels.push_back(at / 4);
                nan = nan || std::isnan(values[at]);
            }
            if (pixels.empty())
                continue;
            m_findings.push_back(
                {draw, Severity::Warning, "nan-output", nan ? "nan" : "infinity",
                 fmt::format(
                     "Its fragment shader writes {} to output {} at {} pixels, such as x={} y={}. "
                     "overlay=nan shows them.{}",
                     nan ? "NaN" : "infinity", output, pixels.size(), pixels[0] % target.size.width,
                     target.size.height - 1 - pixels[0] / target.size.width,
                     ++m_nanFindings == maxNanFindings ? " Later draws are not checked for this."
                                                       : "")});
        }
    }

    const Features& features() const { return m_replayer.device().features(); }

    Replayer& m_replayer;
    const CaptureFile& m_file;
    std::set<std::uint32_t> m_queried;
    bool m_hasBarriers;
    Findings m_findings;
    BarrierCheck m_barriers{m_findings, m_replayer};
    std::set<std::uint32_t> m_unexamined; // draws
    std::set<ObjectKey> m_clearedDepth;
    std::set<std::uint32_t> m_unclearedDepth; // draws
    std::vector<std::pair<std::uint32_t, GLuint>> m_queries;
    std::map<std::tuple<GLuint, GLsizei, GLsizei>, Sum> m_sums; // by output and size
    std::map<std::uint32_t, Suspicion> m_suspects;
    std::size_t m_nanFindings = 0;
};

} // namespace

Findings advise(Replayer& replayer) {
    return Adviser(replayer).run();
}

} // namespace stillframe::gl
