// Listing the fragments with fewer and fewer causes of rejection switched off shows which of them
// each cause takes.
#include "player/debug/fragments.h"

#include "player/debug/fragment_lists.h"

#include <cmath>

namespace stillframe::player {
namespace {

using protocol::Fate;
using protocol::Fragment;
using protocol::PixelValue;
using UpTo = FragmentLists::UpTo;

double depthBetween(const Fragment& a, const Fragment& b) {
    return std::abs(a.output.depth.value_or(0) - b.output.depth.value_or(0));
}

bool samePrimitive(const Fragment& a, const Fragment& b) {
    return a.primitive == b.primitive && a.frontFacing == b.frontFacing;
}

bool sameFragment(const Fragment& a, const Fragment& b) {
    return samePrimitive(a, b) && a.output.depth == b.output.depth && sameColor(a.output, b.output);
}

// A depth in our target may differ by a step from the same in the real one.
bool nearlyTies(const Fragment& fragment, const PixelValue& stored) {
    return fragment.output.depth && stored.depth &&
           std::abs(*fragment.output.depth - *stored.depth) < 2e-7;
}

class Tracer {
public:
    Tracer(Backend& backend, const FragmentQuestion& question, protocol::PixelEvent& event)
        : m_question(question), m_rules(question.rules), m_target(question.target), m_event(event),
          m_fragments(event.fragments), m_lists(backend, question, event.draw),
          m_scissorsHolding(std::ranges::count_if(
              m_rules.scissors, [&](const Box& box) { return box.holds(question.at); })) {}

    TracedFragments trace() {
        const bool identified = identifyAll();
        const Fragments shaded = list(UpTo::Shader);
        if (!identified || !attachOutputs(shaded))
            keepOnly(shaded, identified);
        const std::vector<Fragment*> outputs = survivors();
        for (std::uint32_t at = 0; at < outputs.size() && m_rules.blending.takesSecondSource();
             ++at)
            outputs[at]->secondOutput = shade({.number = at, .secondSource = true}).color;
        if (m_rules.testsAlpha && !shaded.empty())
            rejectMissing(shaded, list(UpTo::AlphaTest, &shaded), Fate::Alpha);
        for (Fragment& fragment : m_fragments)
            if (m_scissorsHolding == 0 && fragment.fate > Fate::Scissor)
                fragment.fate = Fate::Scissor;
        m_result.expected = m_event.before;
        if ((m_rules.tests.testsDepth && !m_event.before.depth) ||
            (m_rules.tests.testsStencil && !m_event.before.stencil))
            testTogether();
        else
            runTests(outputs);
        if (!m_result.complete)
            addWinner(identified);
        m_result.underlays.resize(m_fragments.size());
        for (Fragment& fragment : m_fragments) {
            if (!m_target.hasColor && !m_question.exact)
                fragment.output.color.clear();
            if (!m_rules.numbersPrimitives)
                fragment.primitive.reset();
        }
        return std::move(m_result);
    }

private:
    Fragments list(UpTo last, const Fragments* known = nullptr) {
        Fragments all = m_lists.list(last, known);
        m_result.complete = m_result.complete && all.size() < FragmentChoice::most;
        return all;
    }

    PixelValue shade(FragmentChoice choice) {
        return m_lists.one(UpTo::Shader, std::move(choice)).fragment.output;
    }

    // With a shader of ours, which discards nothing.
    bool identifyAll() try {
        const Fragments all = m_fragments = list(UpTo::Clipping);
        if (m_result.complete)
            addClipped(all, m_lists.list(UpTo::Nothing, &all));
        const Fragments facing = m_rules.culls && !all.empty() ? list(UpTo::Culling, &all) : all;
        const std::size_t kept = rejectMissing(all, facing, Fate::Culled);
        if (m_scissorsHolding % m_rules.scissors.size() != 0 && kept != 0)
            rejectMissing(facing, list(UpTo::Scissors, &facing), Fate::Scissor);
        return true;
    } catch (const Refusal& problem) {
        warn(std::string("Clipped, culled and discarded fragments are not listed: ") +
             problem.what());
        return false;
    }

    // Clipping moves an edge's rounding, so a pixel on it may match nothing. Then none is added.
    void addClipped(const Fragments& all, const Fragments& unclipped) {
        const auto same = [](const Fragment& a, const Fragment& b) {
            return samePrimitive(a, b) && depthBetween(a, b) < 1e-3;
        };
        const auto positions = align(unclipped, all, same, false);
        for (std::size_t at = 0; positions && at < unclipped.size(); ++at) {
            if (std::ranges::binary_search(*positions, at))
                continue;
            Fragment clipped = unclipped[at];
            clipped.fate = Fate::Clipped;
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
    std::size_t rejectMissing(Fragments all, const Fragments& left, Fate fate) {
        const std::vector<Fragment*> alive = survivors();
        all.resize(std::min(all.size(), alive.size()));
        const auto positions = align(all, left, sameFragment, !m_result.complete);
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

    // Often only their depth tells the fragments of two shaders apart.
    bool attachOutputs(Fragments shaded) {
        const std::vector<Fragment*> alive = survivors();
        Fragments all;
        std::ranges::transform(alive, std::back_inserter(all), [](Fragment* one) { return *one; });
        const bool cut = !m_result.complete;
        if (cut && !m_rules.shaderDecides)
            shaded.resize(std::min(shaded.size(), all.size()));
        const auto sameDepth = [](const Fragment& a, const Fragment& b) {
            return depthBetween(a, b) < 3e-7 && (!b.primitive || a.primitive == b.primitive);
        };
        auto positions = align(all, shaded, sameDepth, false);
        if (!positions || (cut && m_rules.shaderDecides) ||
            positions != align(all, shaded, sameDepth, false, true)) {
            positions.emplace();
            for (std::size_t at = 0; at < m_question.discarded.size(); ++at)
                if (!m_question.discarded[at])
                    positions->push_back(at);
            if (m_question.discarded.size() != all.size() || positions->size() != shaded.size())
                return false;
        }
        for (Fragment* fragment : alive)
            fragment->fate = Fate::Discarded;
        for (std::size_t at = 0; at < shaded.size(); ++at) {
            alive[(*positions)[at]]->fate = Fate::Passed;
            setOutput(*alive[(*positions)[at]], shaded[at].output);
        }
        return true;
    }

    // It is known how many were discarded, but not which.
    void keepOnly(const Fragments& shaded, bool identified) {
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
        for (const Fragment& one : shaded)
            m_fragments.push_back({Fate::Passed, {}, facing, one.output});
        if (identified)
            warn("Which of the primitives the shader discarded cannot be told, so those come "
                 "first.");
    }

    // `shaded` are those that the shader kept, whatever became of them since.
    void runTests(const std::vector<Fragment*>& shaded) {
        PixelValue& stored = m_result.expected;
        const bool alone = survivors().size() == 1;
        m_result.underlays.resize(m_fragments.size());
        for (std::uint32_t at = 0; at < shaded.size(); ++at) {
            Fragment& fragment = *shaded[at];
            if (m_rules.fetches && stored.color != m_event.before.color) {
                Color& underlay = m_result.underlays[&fragment - m_fragments.data()];
                underlay = m_rules.blending.decoded(stored.color);
                setOutput(fragment, shade({.number = at, .underlay = underlay}));
            }
            if (fragment.fate != Fate::Passed)
                continue;
            std::optional<bool> passesDepth;
            // A query would count the other layers' fragments too.
            if (stored.depth == m_event.before.depth && nearlyTies(fragment, stored) &&
                m_target.layers == 0)
                passesDepth = m_lists.anyPasses({Test::Stencil}) &&
                              (alone || m_rules.tests.passesEqualDepth());
            fragment.fate = m_rules.tests.run(fragment, stored, passesDepth);
            if (m_rules.discardsLate && leavesNoColor(fragment, at)) {
                fragment.output.color.clear();
                fragment.fate = fragment.fate == Fate::Passed ? Fate::Discarded : fragment.fate;
            }
            if (fragment.fate == Fate::Passed)
                stored.color = m_rules.blending.run(fragment, stored.color);
        }
    }

    // What they are tested against cannot be read, so only the driver can tell how far any comes.
    void testTogether() {
        const std::vector<Fragment*> alive = survivors();
        if (alive.empty())
            return;
        Fate fate = Fate::Passed;
        if (!m_lists.anyPasses({}))
            fate = m_lists.anyPasses({Test::Depth}) ? Fate::Depth : Fate::Stencil;
        for (Fragment* fragment : alive)
            fragment->fate = fate;
        if (alive.size() > 1 && fate != Fate::Stencil)
            warn("The target's depth and stencil cannot be read, so each fragment that reaches "
                 "their tests has the result of the one that came furthest.");
    }

    bool leavesNoColor(const Fragment& fragment, std::uint32_t shaded) {
        const Color ones(4, 1);
        return m_target.hasColor && fragment.output.color == Color(4, 0) &&
               shade({.number = shaded, .underlay = ones}).color == ones;
    }

    void addWinner(bool identified) {
        warn("The draw has 255 fragments or more at this pixel. Only the first 255 are listed, and "
             "the last that passes.");
        if (m_scissorsHolding == 0)
            return;
        const FragmentChoice last{.winnerOver = m_event.before};
        const Result found = m_lists.one(UpTo::AlphaTest, last);
        const PixelValue& left = found.fragment.output;
        if (m_event.before.depth)
            m_result.expected.depth = left.depth;
        if (m_event.before.stencil)
            m_result.expected.stencil = left.stencil;
        if (found.fragments == 0)
            return;
        Fragment winner = identified && !m_rules.shaderDecides && !m_rules.testsAlpha
                              ? m_lists.one(UpTo::Scissors, last).fragment
                              : Fragment();
        const bool hasDepth = m_rules.tests.testsDepth && m_rules.tests.writesDepth;
        setOutput(winner, {left.color, hasDepth ? left.depth : std::nullopt});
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

    const FragmentQuestion& m_question;
    const FragmentRules& m_rules;
    const Target& m_target;
    protocol::PixelEvent& m_event;
    Fragments& m_fragments;
    FragmentLists m_lists;
    std::size_t m_scissorsHolding;
    TracedFragments m_result;
};

} // namespace

TracedFragments traceFragments(Backend& backend, const FragmentQuestion& question,
                               protocol::PixelEvent& event) {
    return Tracer(backend, question, event).trace();
}

bool sameColor(const PixelValue& one, const PixelValue& other) {
    const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
    return std::ranges::equal(one.color, other.color, {}, bits, bits);
}

} // namespace stillframe::player
