#include "wrappers/gl/advice/advice.h"

#include "wrappers/gl/advice/advice_barriers.h"
#include "wrappers/gl/backend/debug/draw_target.h"
#include "wrappers/gl/state/context_state.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using player::Examination;
using Severity = Finding::Severity;

// The program counts their samples or primitives, so they need write nothing.
std::set<std::uint32_t> drawsInQueries(const CaptureFile& file) {
    std::set<std::uint32_t> draws;
    std::set<GLenum> active;
    for (std::size_t at = 0; at < file.calls().size(); ++at) {
        const Call call = file.calls()[at];
        const Purpose purpose = call.command().purpose;
        if (purpose == Purpose::BeginQuery && call.arguments().at(0) != GL_TIME_ELAPSED)
            active.insert(call.arguments().at(0));
        else if (purpose == Purpose::EndQuery)
            active.erase(call.arguments().at(0));
        if (call.is(CallFlag::DrawBegin) && !active.empty())
            draws.insert(file.draws().leadUpTo(at));
    }
    return draws;
}

bool leavesStateAlone(Call call) {
    const Command& command = call.command();
    return command.has(Trait::InPrimitive | Trait::Draw | Trait::Pseudo | Trait::OnlyTransforms) ||
           command.action == Action::Begin;
}

class Rules : public player::AdviceRules {
public:
    std::vector<std::string> statesBehind(const std::string& cause) const override {
        std::map<std::string, std::vector<std::string>> states{
            {"depth", {"GL_DEPTH_TEST", "GL_DEPTH_FUNC"}},
            {"stencil",
             {"GL_STENCIL_TEST", "GL_STENCIL_FUNC", "GL_STENCIL_REF", "GL_STENCIL_VALUE_MASK"}},
            {"alpha", {"GL_ALPHA_TEST", "GL_ALPHA_TEST_FUNC", "GL_ALPHA_TEST_REF"}},
            {"scissor", {"GL_SCISSOR_TEST", "GL_SCISSOR_BOX"}},
            {"culled", {"GL_CULL_FACE", "GL_CULL_FACE_MODE", "GL_FRONT_FACE"}},
            {"masked", {"GL_COLOR_WRITEMASK", "GL_DEPTH_WRITEMASK"}}};
        return states[cause];
    }

    Rules(Findings& out, Replayer& replayer)
        : m_out(out), m_replayer(replayer), m_file(replayer.file()),
          m_queried(drawsInQueries(m_file)),
          m_hasBarriers(std::ranges::any_of(m_file.calls(), [](Call call) {
              return call.command().purpose == Purpose::TextureBarrier;
          })) {}

    Examination examine(player::View& /*view*/, std::uint32_t draw) override {
        m_barriers.followCalls(m_file.draw(draw).begin);
        m_replayer.seekBefore(draw);
        Examination facts;
        if (m_replayer.experiments().switchesOff(draw))
            return facts;
        if (m_replayer.inList())
            m_out.push_back({draw, Severity::Note, "not-examined", "display-list",
                             "It is not examined, as it is made while a display list is being "
                             "compiled."});
        else if (!m_replayer.executor().conditionPasses())
            m_out.push_back({draw, Severity::Note, "wrote-nothing", "conditional",
                             "Conditional rendering holds it back."});
        else
            survey(draw, facts);
        return facts;
    }

    void finish(bool /*quick*/) override {
        m_barriers.followCalls(m_file.calls().size());
        adviseOnUniforms(m_out, m_replayer);
    }

private:
    void survey(std::uint32_t draw, Examination& facts) {
        adviseOnFramebuffer(m_out, m_replayer, draw);
        const DrawCalls calls = callsOfDraw(m_replayer, draw);
        const std::optional<Call> first = calls.first();
        if (!first)
            return;
        const std::vector<Binding> bindings = bindingsOf(m_replayer, first, calls.readsArrays());
        for (const Binding& binding : bindings)
            facts.bindings.push_back(binding.plain());
        // A list may set state of its own before it draws.
        if (calls.callsLists && !std::ranges::all_of(calls.calls, leavesStateAlone))
            return surveyList(draw, calls, facts);
        adviseOnTextures(m_out, m_replayer, draw, bindings, m_hasBarriers);
        m_barriers.followDraw(draw, bindings);
        if (calls.readsArrays())
            adviseOnArrays(m_out, m_replayer, draw, facts);
        if (drawKindOf(*first) == DrawKind::Clear && !calls.callsLists)
            adviseOnClear(m_out, draw, *first, bindings);
        if (std::ranges::count(calls.calls, DrawKind::Geometry, drawKindOf) != 0 &&
            !servesAnotherEnd(draw, facts))
            judge(draw, facts);
    }

    void judge(std::uint32_t draw, Examination& facts) {
        if (features().since(30, 30) && glIsEnabled(GL_RASTERIZER_DISCARD))
            return m_out.push_back({draw, Severity::Warning, "wrote-nothing", "masked",
                                    "It writes nothing: GL_RASTERIZER_DISCARD is on."});
        if (!features().fixedFunction() && programOfStage(features(), GL_VERTEX_SHADER) == 0)
            return m_out.push_back({draw, Severity::Warning, "wrote-nothing", "no-program",
                                    "It writes nothing that is defined: no program is in use."});
        facts.outcome = Examination::Outcome::Judged;
        const bool shaded = programOfStage(features(), GL_FRAGMENT_SHADER) != 0 ||
                            (features().legacy() && glIsEnabled(GL_FRAGMENT_PROGRAM_ARB));
        if (shaded && features().since(30, 32, "GL_EXT_color_buffer_float"))
            for (const player::Attachment& color :
                 attachmentsOf(m_replayer, framebufferOf(m_replayer, draw)).colors)
                facts.shadedOutputs.push_back(color.output);
    }

    // Its draws meet state that the list itself sets, so only their outcome can be seen.
    void surveyList(std::uint32_t draw, const DrawCalls& calls, Examination& facts) {
        const Call change = *std::ranges::find_if_not(calls.calls, leavesStateAlone);
        m_out.push_back(
            {draw, Severity::Note, "not-examined", "display-list",
             fmt::format(
                 "Its display list sets state of its own, as with {}, so it is skipped: its "
                 "textures, arrays and outputs are not examined.",
                 change.command().name)});
        std::erase_if(facts.bindings, [](const player::Binding& one) { return !one.resource; });
        const bool onlyRasterizes = std::ranges::all_of(calls.calls, [](Call call) {
            return drawKindOf(call) <= DrawKind::Geometry &&
                   !call.command().find(NameClass::Program);
        });
        facts.seenAs = "its display list";
        if (onlyRasterizes && !servesAnotherEnd(draw, facts))
            facts.outcome = Examination::Outcome::OnlySeen;
    }

    // It is drawn for a query, a buffer or an image, or to pick objects.
    bool servesAnotherEnd(std::uint32_t draw, const Examination& facts) const {
        return m_queried.contains(draw) ||
               (features().legacy() && getInteger(GL_RENDER_MODE) != GL_RENDER) ||
               std::ranges::any_of(facts.bindings, [](const player::Binding& one) {
                   return one.writes && one.stage != protocol::StageId::OM;
               });
    }

    const Features& features() const { return m_replayer.device().features(); }

    Findings& m_out;
    Replayer& m_replayer;
    const CaptureFile& m_file;
    std::set<std::uint32_t> m_queried;
    bool m_hasBarriers;
    BarrierCheck m_barriers{m_out, m_replayer};
};

} // namespace

std::unique_ptr<player::AdviceRules> makeAdviceRules(Findings& out, Replayer& replayer) {
    return std::make_unique<Rules>(out, replayer);
}

} // namespace stillframe::gl
