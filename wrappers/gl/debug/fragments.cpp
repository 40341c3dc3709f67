// A stencil counter lets only the nth fragment through to a scratch target. Doing that with fewer
// and fewer causes of rejection switched off shows which fragments each cause takes.
#include "wrappers/gl/debug/fragments.h"

#include "wrappers/gl/debug/depth_stencil.h"
#include "wrappers/gl/replay/program_variant.h"
#include "wrappers/gl/state/pixel_store.h"

#include <cstring>

namespace stillframe::gl {
namespace {

using protocol::Fate;
using protocol::Fragment;
using protocol::PixelValue;
using Values = std::vector<PixelValue>;

// Not ==, under which a NaN differs from itself.
bool sameBits(const PixelValue& a, const PixelValue& b) {
    return a.depth == b.depth && a.color.size() == b.color.size() &&
           std::ranges::equal(bytesOf(a.color), bytesOf(b.color));
}

// For each of `some`, its position among `all`, of which it is a subsequence. Empty if it is none.
std::optional<std::vector<std::size_t>> align(const Values& all, const Values& some, auto same,
                                              bool fromEnd = false) {
    std::vector<std::size_t> positions;
    for (std::size_t step = 0; step < all.size() && positions.size() < some.size(); ++step) {
        const std::size_t at = fromEnd ? all.size() - 1 - step : step;
        if (all.size() == some.size() ||
            same(all[at], some[fromEnd ? some.size() - 1 - positions.size() : positions.size()]))
            positions.push_back(at);
    }
    std::ranges::sort(positions);
    return positions.size() == some.size() ? std::optional(positions) : std::nullopt;
}

class Tracer {
public:
    Tracer(Replayer& replayer, const DrawTarget& target, Point at, protocol::PixelEvent& event,
           const Scrutiny& how)
        : m_replayer(replayer), m_features(replayer.device().features()), m_target(target),
          m_at(at), m_event(event), m_how(how), m_probe(replayer, event.draw),
          m_culls(glIsEnabled(GL_CULL_FACE)),
          m_testsAlpha(m_features.fixedFunction() && glIsEnabled(GL_ALPHA_TEST)) {}

    void trace() {
        const bool scissored = !scissorBox().holds(m_at);
        const bool identified = identifyAll();
        const Values shaded = list(m_target.output, m_target.outputFormat(), m_culls, false);
        if (!identified || !attachOutputs(shaded))
            keepOnly(shaded, identified);
        if (m_testsAlpha && !shaded.empty())
            rejectMissing(shaded, list(m_target.output, m_target.outputFormat(), m_culls, true),
                          Fate::Alpha);
        for (Fragment& fragment : m_event.fragments)
            if (scissored && fragment.fate != Fate::Culled)
                fragment.fate = Fate::Scissor;
    }

private:
    Values list(GLuint output, GLenum format, bool cull, bool testAlpha) {
        const FragmentSieve sieve(m_replayer, m_target, m_at, m_how, output, format);
        const PlainReading plain(m_features);
        (cull ? glEnable : glDisable)(GL_CULL_FACE);
        (testAlpha ? glEnable : glDisable)(GL_ALPHA_TEST);
        const auto pixelFormat =
            format == GL_RGBA32F ? protocol::PixelFormat::RgbaFloat : m_target.pixelFormat;
        Values values;
        for (std::uint32_t count = 1; values.size() < count;) {
            sieve.letThrough(values.size());
            m_probe.draw();
            PixelValue value = sieve.read(pixelFormat);
            if (!value.stencil)
                throw std::runtime_error("this driver cannot read a stencil buffer, which a "
                                         "pixel's history needs. Open the capture on another.");
            count = *std::exchange(value.stencil, std::nullopt);
            if (count != 0)
                values.push_back(std::move(value));
        }
        if (values.size() == FragmentSieve::most)
            warn("Only the draw's first 255 fragments at this pixel are listed.");
        return values;
    }

    // With a shader of ours, which discards nothing.
    bool identifyAll() {
        try {
            const ScopedVariant variant(
                m_replayer,
                m_how.numbering.value_or(Variant{
                    GL_FRAGMENT_SHADER, simpleFragmentShader(m_replayer, identifyFragment)}));
            const Values all = list(0, GL_RGBA32F, false, false);
            for (const PixelValue& value : all) {
                Fragment& fragment = m_event.fragments.emplace_back();
                fragment.output.depth = value.depth;
                fragment.frontFacing = value.color.at(1) != 0;
                if (value.color[0] >= 0 && numbersPrimitives())
                    fragment.primitive = std::uint32_t(value.color[0]);
            }
            if (m_culls && !all.empty())
                rejectMissing(all, list(0, GL_RGBA32F, true, false), Fate::Culled);
            return true;
        } catch (const NoVariant& problem) {
            warn(std::string("Culled and discarded fragments are not listed: ") + problem.what());
            return false;
        }
    }

    // A driver may join or split other draws as it likes, and numbers the primitives of each piece.
    bool numbersPrimitives() const {
        const CaptureFile& file = m_replayer.file();
        return file.calls()[file.draw(m_event.draw).begin].command().has(Trait::Arrays);
    }

    std::vector<Fragment*> survivors() {
        std::vector<Fragment*> alive;
        for (Fragment& fragment : m_event.fragments)
            if (fragment.fate == Fate::Passed)
                alive.push_back(&fragment);
        return alive;
    }

    // `all` describes the survivors so far.
    void rejectMissing(const Values& all, const Values& left, Fate fate) {
        const auto positions = align(all, left, sameBits);
        if (!positions)
            return warn("The draw made other fragments when it was repeated, so their results may "
                        "be wrong.");
        const std::vector<Fragment*> alive = survivors();
        for (std::size_t at = 0; at < alive.size(); ++at)
            if (!std::ranges::binary_search(*positions, at))
                alive[at]->fate = fate;
    }

    // Only their depth tells the fragments of two shaders apart.
    bool attachOutputs(const Values& shaded) {
        const std::vector<Fragment*> alive = survivors();
        Values all;
        std::ranges::transform(alive, std::back_inserter(all), &Fragment::output);
        const auto sameDepth = [](const PixelValue& a, const PixelValue& b) {
            return std::abs(a.depth.value_or(0) - b.depth.value_or(0)) < 3e-7;
        };
        auto positions = align(all, shaded, sameDepth);
        if (!positions || positions != align(all, shaded, sameDepth, true)) {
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
            alive[(*positions)[at]]->output = shaded[at];
        }
        return true;
    }

    // It is known how many were discarded, but not which.
    void keepOnly(const Values& shaded, bool identified) {
        const std::size_t made = survivors().size();
        std::erase_if(m_event.fragments,
                      [](const Fragment& one) { return one.fate == Fate::Passed; });
        for (std::size_t discarded = shaded.size(); discarded < made; ++discarded)
            m_event.fragments.push_back({Fate::Discarded});
        for (const PixelValue& value : shaded)
            m_event.fragments.push_back({Fate::Passed, {}, {}, value});
        if (identified)
            warn("Which of the primitives the shader discarded cannot be told, so those come "
                 "first.");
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
    const Scrutiny& m_how;
    DrawProbe m_probe;
    bool m_culls;
    bool m_testsAlpha;
};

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

} // namespace

const char* const identifyFragment = R"(
#ifdef HAS_PRIMITIVE_ID
    float number = float(gl_PrimitiveID);
#else
    float number = -1.0;
#endif
    result = vec4(number, gl_FrontFacing ? 1.0 : 0.0, 0.0, 1.0);)";

void scissorTo(Point at) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(at.x, at.y, 1, 1);
}

PixelValue traceFragments(Replayer& replayer, const DrawTarget& target, Point at,
                          protocol::PixelEvent& event, const Scrutiny& how) {
    replayer.seekBefore(event.draw);
    const DepthStencilTests tests(replayer.device().features(), target);
    Tracer(replayer, target, at, event, how).trace();
    PixelValue stored = event.before;
    const bool alone = std::ranges::count(event.fragments, Fate::Passed, &Fragment::fate) == 1;
    for (Fragment& fragment : event.fragments) {
        std::optional<bool> passesDepth;
        if (fragment.fate == Fate::Passed && stored.depth == event.before.depth &&
            nearlyTies(fragment, stored))
            passesDepth =
                anyPassesDepth(replayer, event.draw, at) && (alone || tests.passesEqualDepth());
        if (fragment.fate == Fate::Passed)
            fragment.fate = tests.run(fragment, stored, passesDepth);
        if (target.buffer == GL_NONE && !how.exact)
            fragment.output.color.clear();
    }
    return stored;
}

} // namespace stillframe::gl
