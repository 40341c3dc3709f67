// Listing the fragments with fewer and fewer causes of rejection switched off shows which of them
// each cause takes.
#include "wrappers/gl/backend/debug/fragments.h"

#include "wrappers/gl/backend/debug/depth_stencil.h"

#include <cstring>

namespace stillframe::gl {
namespace {

using protocol::Fate;
using protocol::Fragment;
using protocol::PixelValue;
using UpTo = FragmentRuns::UpTo;
using Values = FragmentRuns::Values;
using Positions = std::vector<std::size_t>;

// Not ==, under which a NaN differs from itself.
bool sameBits(const PixelValue& a, const PixelValue& b) {
    return a.depth == b.depth && std::ranges::equal(bytesOf(a.color), bytesOf(b.color));
}

// For each of `some`, its position among `all`, of which it is a subsequence. Empty if it is none.
// If `all` is `cut` short, `some` may go on beyond it.
std::optional<Positions> align(const Values& all, const Values& some, auto same, bool cut,
                               bool fromEnd = false) {
    Positions positions;
    for (std::size_t step = 0; step < all.size() && positions.size() < some.size(); ++step) {
        const std::size_t at = fromEnd ? all.size() - 1 - step : step;
        if ((all.size() == some.size() && !cut) ||
            same(all[at], some[fromEnd ? some.size() - 1 - positions.size() : positions.size()]))
            positions.push_back(at);
    }
    std::ranges::sort(positions);
    return cut || positions.size() == some.size() ? std::optional(positions) : std::nullopt;
}

bool smooths(const Features& features) {
    return !features.es() && (glIsEnabled(GL_LINE_SMOOTH) || glIsEnabled(GL_POLYGON_SMOOTH) ||
                              (features.legacy() && glIsEnabled(GL_POINT_SMOOTH)));
}

// A depth in our target may differ by a step from the same in the real one.
bool nearlyTies(const Fragment& fragment, const PixelValue& stored) {
    return fragment.output.depth && stored.depth &&
           std::abs(*fragment.output.depth - *stored.depth) < 2e-7;
}

bool anyPassesDepth(Replayer& replayer, std::uint32_t draw, Point at) {
    DrawProbe probe(replayer, draw);
    disableWrites();
    scissorTo(at);
    glDisable(GL_STENCIL_TEST);
    return anySamples(replayer.device().features(), probe.drawInQuery());
}

class Tracer {
public:
    // At the draw's start.
    Tracer(Replayer& replayer, const DrawTarget& target, Point at, protocol::PixelEvent& event,
           const Scrutiny& how)
        : m_replayer(replayer), m_features(replayer.device().features()), m_target(target),
          m_at(at), m_event(event), m_fragments(event.fragments), m_how(how),
          m_tests(m_features, target), m_blending(replayer, target),
          m_culls(glIsEnabled(GL_CULL_FACE)), m_scissorsDisagree(scissorsDisagree(m_features, at)),
          m_scissored(!m_scissorsDisagree && !scissorBox().holds(at)),
          m_testsAlpha(m_features.fixedFunction() && glIsEnabled(GL_ALPHA_TEST)),
          m_smooths(smooths(m_features)), m_fetches(mayFetch(replayer)),
          m_discardsLate(!m_fetches && mayDiscard(replayer) &&
                         mayUse(replayer, "early_fragment_tests")),
          m_shaderDecides(mayDiscard(replayer) || mayUse(replayer, "gl_FragDepth")) {}

    TracedFragments trace() {
        const bool identified = identifyAll();
        const Values shaded = list(UpTo::Shader);
        if (!identified || !attachOutputs(shaded))
            keepOnly(shaded, identified);
        const std::vector<Fragment*> outputs = survivors();
        for (std::size_t at = 0; at < outputs.size() && m_blending.takesSecondSource(); ++at)
            outputs[at]->secondOutput = runs().secondSource(at);
        if (m_testsAlpha && !shaded.empty())
            rejectMissing(shaded, list(UpTo::AlphaTest, &shaded), Fate::Alpha);
        for (Fragment& fragment : m_fragments)
            if (m_scissored && fragment.fate > Fate::Scissor)
                fragment.fate = Fate::Scissor;
        runTests(outputs);
        if (!m_result.complete)
            addWinner(identified);
        m_result.underlays.resize(m_fragments.size());
        for (Fragment& fragment : m_fragments)
            if (m_target.buffer == GL_NONE && !m_how.exact)
                fragment.output.color.clear();
        return std::move(m_result);
    }

private:
    FragmentRuns& runs() {
        return m_runs ? *m_runs : m_runs.emplace(m_replayer, m_target, m_at, m_event.draw, m_how);
    }

    Values list(UpTo last, const Values* known = nullptr) {
        Values values = runs().list(last, known);
        m_result.complete = m_result.complete && values.size() < FragmentSieve::most;
        return values;
    }

    Fragment identityOf(const PixelValue& value, Fate fate) const {
        Fragment fragment{fate, {}, value.color.at(1) != 0, {.depth = value.depth}};
        // A driver may join or split other draws as it likes, and numbers the primitives of each.
        const CaptureFile& file = m_replayer.file();
        if (value.color[0] >= 0 &&
            file.calls()[file.draw(m_event.draw).begin].command().has(Trait::Arrays))
            fragment.primitive = std::uint32_t(value.color[0]);
        if (m_smooths && value.color[3] != 1)
            fragment.coverage = value.color[3];
        return fragment;
    }

    // With a shader of ours, which discards nothing.
    bool identifyAll() try {
        const Values all = list(UpTo::Clipping);
        for (const PixelValue& value : all)
            m_fragments.push_back(identityOf(value, Fate::Passed));
        if (m_result.complete)
            addClipped(all, runs().list(UpTo::Nothing, &all));
        const Values facing = m_culls && !all.empty() ? list(UpTo::Culling, &all) : all;
        const std::size_t kept = rejectMissing(all, facing, Fate::Culled);
        if (m_scissorsDisagree && kept != 0)
            rejectMissing(facing, list(UpTo::Scissors, &facing), Fate::Scissor);
        return true;
    } catch (const NoVariant& problem) {
        warn(std::string("Clipped, culled and discarded fragments are not listed: ") +
             problem.what());
        return false;
    }

    // Clipping moves an edge's rounding, so a pixel on it may match nothing. Then none is added.
    void addClipped(const Values& all, const Values& unclipped) {
        const auto same = [](const PixelValue& a, const PixelValue& b) {
            return a.color[0] == b.color[0] && a.color[1] == b.color[1] &&
                   std::abs(a.depth.value_or(0) - b.depth.value_or(0)) < 1e-3;
        };
        const auto positions = align(unclipped, all, same, false);
        for (std::size_t at = 0; positions && at < unclipped.size(); ++at) {
            if (std::ranges::binary_search(*positions, at))
                continue;
            Fragment clipped = identityOf(unclipped[at], Fate::Clipped);
            clipped.output.depth.reset(); // it was clamped
            m_fragments.insert(m_fragments.begin() + std::ptrdiff_t(at), clipped);
        }
    }

    std::vector<Fragment*> survivors() {
        std::vector<Fragment*> alive;
        for (Fragment& fragment : m_fragments)
            if (fragment.fate == Fate::Passed)
                alive.push_back(&fragment);
        return alive;
    }

    // `all` describes the survivors so far. Returns how many are left.
    std::size_t rejectMissing(Values all, const Values& left, Fate fate) {
        const std::vector<Fragment*> alive = survivors();
        all.resize(std::min(all.size(), alive.size()));
        const auto positions = align(all, left, sameBits, !m_result.complete);
        if (!positions) {
            warn("The draw made other fragments when it was repeated, so their results may be "
                 "wrong.");
            return alive.size();
        }
        for (std::size_t at = 0; at < alive.size(); ++at)
            if (!std::ranges::binary_search(*positions, at))
                alive[at]->fate = fate;
        return positions->size();
    }

    // A smoothed edge's coverage has been multiplied into the alpha.
    void setOutput(Fragment& fragment, PixelValue output) const {
        if (fragment.coverage && output.color.size() == 4) {
            if (m_target.output == 0 && *fragment.coverage != 0)
                output.color[3] = float(output.color[3] / *fragment.coverage);
            else
                output.color.pop_back();
        }
        fragment.output = std::move(output);
    }

    // Only their depth tells the fragments of two shaders apart.
    bool attachOutputs(Values shaded) {
        const std::vector<Fragment*> alive = survivors();
        Values all;
        std::ranges::transform(alive, std::back_inserter(all), &Fragment::output);
        const bool cut = !m_result.complete;
        if (cut && !m_shaderDecides)
            shaded.resize(std::min(shaded.size(), all.size()));
        const auto sameDepth = [](const PixelValue& a, const PixelValue& b) {
            return std::abs(a.depth.value_or(0) - b.depth.value_or(0)) < 3e-7;
        };
        auto positions = align(all, shaded, sameDepth, false);
        if (!positions || (cut && m_shaderDecides) ||
            positions != align(all, shaded, sameDepth, false, true)) {
            positions.emplace();
            for (std::size_t at = 0; at < m_how.discarded.size(); ++at)
                if (!m_how.discarded[at])
                    positions->push_back(at);
            if (m_how.discarded.size() != all.size() || positions->size() != shaded.size())
                return false;
        }
        for (Fragment* fragment : alive)
            fragment->fate = Fate::Discarded;
        for (std::size_t at = 0; at < shaded.size(); ++at) {
            alive[(*positions)[at]]->fate = Fate::Passed;
            setOutput(*alive[(*positions)[at]], shaded[at]);
        }
        return true;
    }

    // It is known how many were discarded, but not which.
    void keepOnly(const Values& shaded, bool identified) {
        const std::vector<Fragment*> alive = survivors();
        const auto differs = [&](const Fragment* one) {
            return one->frontFacing != alive[0]->frontFacing;
        };
        const std::optional<bool> facing = alive.empty() || std::ranges::any_of(alive, differs)
                                               ? std::nullopt
                                               : alive[0]->frontFacing;
        std::erase_if(m_fragments, [](const Fragment& one) { return one.fate == Fate::Passed; });
        for (std::size_t discarded = shaded.size(); discarded < alive.size(); ++discarded)
            m_fragments.push_back({Fate::Discarded, {}, facing});
        for (const PixelValue& value : shaded)
            m_fragments.push_back({Fate::Passed, {}, facing, value});
        if (identified)
            warn("Which of the primitives the shader discarded cannot be told, so those come "
                 "first.");
    }

    // `shaded` are those that the shader kept, whatever became of them since.
    void runTests(const std::vector<Fragment*>& shaded) {
        PixelValue& stored = m_result.expected = m_event.before;
        const bool alone = std::ranges::count(m_fragments, Fate::Passed, &Fragment::fate) == 1;
        m_result.underlays.resize(m_fragments.size());
        for (std::size_t at = 0; at < shaded.size(); ++at) {
            Fragment& fragment = *shaded[at];
            if (m_fetches && stored.color != m_event.before.color) {
                Color& underlay = m_result.underlays[&fragment - m_fragments.data()];
                underlay = m_blending.decoded(stored.color);
                setOutput(fragment, runs().shade(at, underlay));
            }
            if (fragment.fate != Fate::Passed)
                continue;
            std::optional<bool> passesDepth;
            // A query would count the other layers' fragments too.
            if (stored.depth == m_event.before.depth && nearlyTies(fragment, stored) &&
                m_target.layers == 0) {
                m_runs.reset();
                passesDepth = anyPassesDepth(m_replayer, m_event.draw, m_at) &&
                              (alone || m_tests.passesEqualDepth());
            }
            fragment.fate = m_tests.run(fragment, stored, passesDepth);
            if (m_discardsLate && leavesNoColor(fragment, at)) {
                fragment.output.color.clear();
                fragment.fate = fragment.fate == Fate::Passed ? Fate::Discarded : fragment.fate;
            }
            if (fragment.fate == Fate::Passed)
                stored.color = m_blending.run(fragment, stored.color);
        }
    }

    bool leavesNoColor(const Fragment& fragment, std::uint32_t shaded) {
        const Color ones(4, 1);
        return m_target.buffer != GL_NONE && fragment.output.color == Color(4, 0) &&
               runs().shade(shaded, ones).color == ones;
    }

    void addWinner(bool identified) {
        warn("The draw has 255 fragments or more at this pixel. Only the first 255 are listed, and "
             "the last that passes.");
        if (m_scissored)
            return;
        const auto [left, exists] = runs().winner(m_event.before, false);
        if (m_target.depthBits != 0)
            m_result.expected.depth = left.depth;
        if (m_target.stencilBits != 0)
            m_result.expected.stencil = left.stencil;
        if (!exists)
            return;
        Fragment winner = identified && !m_shaderDecides && !m_testsAlpha
                              ? identityOf(runs().winner(m_event.before, true).left, Fate::Passed)
                              : Fragment();
        setOutput(winner, {left.color, m_tests.writesDepth() ? left.depth : std::nullopt});
        const std::vector<Fragment*> passed = survivors();
        if (!passed.empty() && passed.back()->primitive == winner.primitive &&
            passed.back()->output.color == winner.output.color &&
            (!winner.output.depth || winner.output.depth == passed.back()->output.depth))
            return;
        m_fragments.push_back(std::move(winner));
        m_result.endsWithWinner = true;
    }

    void warn(const std::string& warning) {
        if (std::ranges::count(m_event.warnings, warning) == 0)
            m_event.warnings.push_back(warning);
    }

    Replayer& m_replayer;
    const Features& m_features;
    const DrawTarget& m_target;
    Point m_at;
    protocol::PixelEvent& m_event;
    std::vector<Fragment>& m_fragments;
    const Scrutiny& m_how;
    DepthStencilTests m_tests;
    Blending m_blending;
    bool m_culls;
    bool m_scissorsDisagree;
    bool m_scissored;
    bool m_testsAlpha;
    bool m_smooths;
    bool m_fetches;
    bool m_discardsLate;  // after early tests, which count the fragment and write for it
    bool m_shaderDecides; // which fragments go on, or at what depth
    std::optional<FragmentRuns> m_runs;
    TracedFragments m_result;
};

} // namespace

TracedFragments traceFragments(Replayer& replayer, const DrawTarget& target, Point at,
                               protocol::PixelEvent& event, const Scrutiny& how) {
    replayer.seekBefore(event.draw);
    return Tracer(replayer, target, at, event, how).trace();
}

} // namespace stillframe::gl
