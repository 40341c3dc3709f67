// One replay looks at every draw. A second goes only to those that wrote nothing, or may have
// written a NaN.
#include "player/debug/advice.h"

#include "player/debug/questions.h"

#include <fmt/format.h>
#include <set>

namespace stillframe::player {
namespace {

using Severity = Finding::Severity;
using Outcome = Examination::Outcome;

constexpr std::size_t mostNanFindings = 100; // each costs a read of the whole target

class Adviser {
public:
    Adviser(Backend& backend, bool quick)
        : m_backend(backend), m_draws(backend.draws()), m_quick(quick) {}

    Findings run() {
        adviseOnCalls(m_findings, m_backend);
        std::set<DrawId> untrue;
        for (const MissingRead& read : m_backend.missingReads()) {
            untrue.insert(read.draw);
            m_findings.push_back({read.draw, Severity::Warning, "not-captured", "",
                                  "Its replay is not true, and is not judged, as " + read.why});
        }
        const std::unique_ptr<AdviceRules> rules = m_backend.adviceRules(m_findings);
        const std::vector<Result> results = m_backend.visit(
            m_draws.beforeEach(1, m_draws.count()), [&](const Moment& moment, View& view) {
                reportProgress("Looking at each draw", moment.draw, m_draws.count());
                if (!untrue.contains(moment.draw))
                    survey(view, moment.draw, rules->examine(view, moment.draw));
            });
        for (const Surveyed& one : m_surveyed)
            followUp(one, results);
        rules->finish(m_quick);
        for (Finding& finding : m_findings)
            if (finding.kind == "wrote-nothing")
                for (const std::string& state : rules->statesBehind(finding.cause))
                    finding.values.push_back({"", state});
        return std::move(m_findings);
    }

private:
    struct Surveyed {
        DrawId draw = 0;
        Outcome outcome = Outcome::Judged;
        std::string_view seenAs;
        bool depthWasCleared = true;
        // The places of its results.
        std::vector<std::pair<std::uint32_t, std::size_t>> notFinite; // by output
        std::size_t samples = 0;
    };

    void survey(View& view, DrawId draw, const Examination& facts) {
        adviseOnArrays(m_findings, draw, facts);
        Surveyed one{draw, facts.outcome, facts.seenAs};
        bool writesTarget = false;
        bool writesMore = false;
        for (const Binding& binding : facts.bindings) {
            (binding.stage == protocol::StageId::OM ? writesTarget : writesMore) |= binding.writes;
            if (binding.role == Binding::Role::ConstantBlock && !binding.resource)
                m_findings.push_back(
                    {draw,
                     Severity::Warning,
                     "unbound-buffer",
                     "",
                     fmt::format("{} has no buffer at its binding. Bind one there, "
                                 "or point the block at another.",
                                 binding.slot),
                     binding.slot,
                     false,
                     {{binding.slot, "resource"}}});
            if (binding.role != Binding::Role::DepthOrStencil || !binding.resource ||
                binding.aspect == ImageAspect::Stencil)
                continue;
            if (binding.writes && !m_draws[draw].rasterizes())
                m_clearedDepth.insert(*binding.resource);
            one.depthWasCleared = m_clearedDepth.contains(*binding.resource);
        }
        if (facts.outcome == Outcome::NotJudged || writesMore)
            return;
        if (!writesTarget && facts.outcome == Outcome::Judged)
            return m_findings.push_back({draw, Severity::Warning, "wrote-nothing", "masked",
                                         "It writes nothing: it has no target, or every write mask "
                                         "is off. See Pipeline/OM."});
        if (m_quick)
            return;
        for (const std::uint32_t output : facts.shadedOutputs)
            one.notFinite.emplace_back(output, view.ask({.draw = draw,
                                                         .wanted = Variant::Wanted::MayBeNotFinite,
                                                         .without = {Test::Stencil, Test::Depth},
                                                         .target = {output}}));
        one.samples = view.ask({.draw = draw, .writes = true});
        m_surveyed.push_back(std::move(one));
    }

    void followUp(const Surveyed& one, const std::vector<Result>& results) {
        const Result& samples = results[one.samples];
        if (!samples.whyNot.empty())
            m_findings.push_back({one.draw, Severity::Note, "not-examined", "no-queries",
                                  "Whether it writes anything is not examined: " + samples.whyNot});
        if (samples.samples == 0 && one.outcome == Outcome::OnlySeen)
            return m_findings.push_back(
                {one.draw, Severity::Warning, "wrote-nothing", "unknown",
                 fmt::format("No fragment of {} passes all the tests.", one.seenAs), "", true});
        if (samples.samples == 0) {
            reportProgress("Looking for causes", one.draw, m_draws.count());
            return m_findings.push_back(explainEmptyDraw(m_backend, one.draw, one.depthWasCleared));
        }
        for (const auto& [output, place] : one.notFinite)
            if (results[place].samples.value_or(0) != 0 && m_nanFindings < mostNanFindings)
                findNan(one.draw, output);
    }

    void findNan(DrawId draw, std::uint32_t output) {
        const Size size = m_backend.at(m_draws.before(draw),
                                       [&](View& view) { return view.target({output}).size; });
        const std::vector<float> values =
            m_backend
                .runOne({.draw = draw, .wanted = Variant::Wanted::OutputValues, .target = {output}})
                .values;
        std::vector<std::size_t> pixels;
        bool nan = false;
        for (std::size_t at = 0; at < values.size(); ++at) {
            if (!std::isfinite(values[at]) && (pixels.empty() || pixels.back() != at / 4))
                pixels.push_back(at / 4);
            nan = nan || std::isnan(values[at]);
        }
        if (pixels.empty())
            return;
        const auto row = std::uint32_t(pixels[0] / size.width);
        const auto x = std::uint32_t(pixels[0] % size.width);
        const std::uint32_t y = m_backend.rowsFromBottom() ? size.height - 1 - row : row;
        m_findings.push_back(
            {draw, Severity::Warning, "nan-output", nan ? "nan" : "infinity",
             fmt::format("Its fragment shader writes {} to output {} at {} pixels, such as x={} "
                         "y={}. overlay=nan shows them.{}",
                         nan ? "NaN" : "infinity", output, pixels.size(), x, y,
                         ++m_nanFindings == mostNanFindings
                             ? " Later draws are not checked for this."
                             : "")});
        m_findings.back().pixel = {output, x, y};
    }

    Backend& m_backend;
    const DrawList& m_draws;
    bool m_quick;
    Findings m_findings;
    std::set<ResourceId> m_clearedDepth;
    std::vector<Surveyed> m_surveyed;
    std::size_t m_nanFindings = 0;
};

} // namespace

Findings advise(Backend& backend, bool quick) {
    return Adviser(backend, quick).run();
}

} // namespace stillframe::player
