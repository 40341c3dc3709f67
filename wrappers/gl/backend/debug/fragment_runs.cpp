#include "wrappers/gl/backend/debug/fragment_runs.h"

#include "wrappers/gl/backend/debug/no_clipping.h"
#include "wrappers/gl/state/context_state.h"

namespace stillframe::gl {

using protocol::PixelValue;

const char* const identifyFragment = R"(
#ifdef HAS_PRIMITIVE_ID
    float number = float(gl_PrimitiveID);
#else
    float number = -1.0;
#endif
    result = vec4(number, gl_FrontFacing ? 1.0 : 0.0, 0.0, 1.0);)";

FragmentRuns::FragmentRuns(Replayer& replayer, const DrawTarget& target, Point at,
                           std::uint32_t draw, const Scrutiny& how)
    : m_replayer(replayer), m_features(replayer.device().features()), m_target(target), m_at(at),
      m_draw(draw), m_how(how), m_probe(std::in_place, replayer, draw),
      m_culls(glIsEnabled(GL_CULL_FACE)),
      m_testsAlpha(m_features.fixedFunction() && glIsEnabled(GL_ALPHA_TEST)),
      // Fixed function clamps after each of its stages for such a target, but would not for ours.
      m_clamps(m_features.legacy() && programOfStage(m_features, GL_FRAGMENT_SHADER) == 0 &&
               !glIsEnabled(GL_FRAGMENT_PROGRAM_ARB) &&
               getInteger(GL_CLAMP_FRAGMENT_COLOR) == GL_FIXED_ONLY &&
               Blending(replayer, target).clamps()),
      m_stores(mayWriteStorage(replayer, true) || mayWriteStorage(replayer, false)) {
    // Now, while the scissors and the bindings are the draw's.
    m_sieves[0].emplace(replayer, target, at, how, std::nullopt);
    m_sieves[1].emplace(replayer, target, at, how, target.output);
}

PixelValue FragmentRuns::run(UpTo last, const std::function<void(const FragmentSieve&)>& prepare,
                             bool* passes) {
    // Each run must find memory as the real draw did.
    if (std::exchange(m_hasStored, m_stores)) {
        m_probe.reset();
        m_probe.emplace(m_replayer, m_draw);
    }
    const bool shades = last >= UpTo::Shader;
    const FragmentSieve& sieve = *m_sieves.at(shades ? 1 : 0);
    std::optional<ScopedVariant> variant;
    std::optional<ScopedNoClipping> unclipped;
    if (!shades) {
        const Variant numbering = m_how.numbering.value_or(
            Variant{GL_FRAGMENT_SHADER, simpleFragmentShader(m_replayer, identifyFragment)});
        if (last < UpTo::Clipping)
            unclipped.emplace(m_replayer, numbering);
        else
            variant.emplace(m_replayer, numbering);
    }
    prepare(sieve);
    (m_culls && last >= UpTo::Culling ? glEnable : glDisable)(GL_CULL_FACE);
    if (last < UpTo::Scissors)
        scissorTo(m_at);
    (m_testsAlpha && last >= UpTo::AlphaTest ? glEnable : glDisable)(GL_ALPHA_TEST);
    if (m_clamps && shades)
        glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_TRUE);
    if (passes != nullptr)
        *passes = anySamples(m_features, m_probe->drawInQuery());
    else
        m_probe->draw();
    if (m_stores)
        m_replayer.invalidate();
    if (m_clamps)
        glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FIXED_ONLY);
    return sieve.read();
}

FragmentRuns::Values FragmentRuns::list(UpTo last, const Values* known) {
    Values values;
    for (std::uint32_t count = 1; values.size() < count;) {
        PixelValue value = run(last, [&](const FragmentSieve& sieve) {
            sieve.letThrough(values.size());
            // With early tests, only so do the earlier ones store what this one will find.
            if (m_stores && !mayFetch(m_replayer))
                glStencilFunc(GL_GEQUAL, GLint(values.size()), 0xFF);
        });
        if (!value.stencil)
            throw std::runtime_error("this driver cannot read a stencil buffer, which a pixel's "
                                     "history needs. Open the capture on another.");
        count = *std::exchange(value.stencil, std::nullopt);
        if (known != nullptr && count == known->size() && count < FragmentSieve::most)
            return *known;
        if (count != 0)
            values.push_back(std::move(value));
    }
    return values;
}

PixelValue FragmentRuns::shade(std::uint32_t fragment, const Color& underlay) {
    PixelValue value = run(
        UpTo::Shader, [&](const FragmentSieve& sieve) { sieve.letThrough(fragment, underlay); });
    value.stencil.reset();
    return value;
}

// It reaches a target only as a factor, so that is put on ones.
Color FragmentRuns::secondSource(std::uint32_t fragment) {
    return run(UpTo::Shader,
               [&](const FragmentSieve& sieve) {
                   sieve.letThrough(fragment, {1, 1, 1, 1});
                   glEnable(GL_BLEND);
                   glBlendEquation(GL_FUNC_ADD);
                   glBlendFunc(GL_ZERO, GL_SRC1_COLOR);
               })
        .color;
}

FragmentRuns::Winner FragmentRuns::winner(const PixelValue& stored, bool identify) {
    Winner found;
    found.left = run(
        identify ? UpTo::Scissors : UpTo::AlphaTest,
        [&](const FragmentSieve& sieve) { sieve.applyTests(*m_probe, stored); }, &found.exists);
    return found;
}

} // namespace stillframe::gl
