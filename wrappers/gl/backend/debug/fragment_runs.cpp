#include "wrappers/gl/backend/debug/fragment_runs.h"

#include "wrappers/gl/backend/debug/fragment_state.h"
#include "wrappers/gl/backend/debug/no_clipping.h"
#include "wrappers/gl/backend/inspect/resource_ids.h"
#include "wrappers/gl/backend/profile/queries.h"
#include "wrappers/gl/state/context_state.h"

namespace stillframe::gl {
namespace {

using player::Test;
using protocol::PixelValue;

protocol::Fragment identityOf(const Features& features, const PixelValue& value) {
    protocol::Fragment fragment{
        protocol::Fate::Passed, {}, value.color.at(1) != 0, {{}, value.depth, value.stencil}};
    if (value.color[0] >= 0)
        fragment.primitive = std::uint32_t(value.color[0]);
    const bool smooths =
        !features.es() && (glIsEnabled(GL_LINE_SMOOTH) || glIsEnabled(GL_POLYGON_SMOOTH) ||
                           (features.legacy() && glIsEnabled(GL_POINT_SMOOTH)));
    if (smooths && value.color[3] != 1)
        fragment.coverage = value.color[3];
    return fragment;
}

// Fixed function clamps after each of its stages for such a target, but would not for ours.
bool needsClamping(Replayer& replayer, const DrawTarget& target) {
    const Features& features = replayer.device().features();
    return features.legacy() && programOfStage(features, GL_FRAGMENT_SHADER) == 0 &&
           !glIsEnabled(GL_FRAGMENT_PROGRAM_ARB) &&
           getInteger(GL_CLAMP_FRAGMENT_COLOR) == GL_FIXED_ONLY &&
           readBlending(replayer, target).encoding == base::Encoding::Unorm;
}

void choose(const PixelProbe& pixel, const player::FragmentChoice& choice, bool withEarlier) {
    // A second source reaches a target only as a factor, so that is put on ones.
    pixel.letThrough(choice.number, choice.secondSource ? Color(4, 1) : choice.underlay);
    if (choice.secondSource) {
        glEnable(GL_BLEND);
        glBlendEquation(GL_FUNC_ADD);
        glBlendFunc(GL_ZERO, GL_SRC1_COLOR);
    } else if (withEarlier && choice.underlay.empty()) {
        glStencilFunc(GL_GEQUAL, GLint(choice.number), 0xFF);
    }
}

} // namespace

const char* const identifyFragment = R"(
#ifdef HAS_PRIMITIVE_ID
float number = float(gl_PrimitiveID);
#else
float number = -1.0;
#endif
result = vec4(number, gl_FrontFacing ? 1.0 : 0.0, 0.0, 1.0);)";

void FragmentRuns::drop(Kept& kept) {
    if (!kept.probe)
        return;
    const ScopedContext owner(m_replayer.device(),
                              m_replayer.file().draw(std::get<0>(kept.key)).context);
    kept.probe.reset();
}

void FragmentRuns::forget() {
    for (Kept& kept : m_kept)
        drop(kept);
}

const PixelProbe& FragmentRuns::probeFor(const player::Variant& variant, const DrawTarget& target) {
    const PixelProbe::Spot spot{variant.pixel.value_or(Point()), variant.fragment.sample,
                                variant.fragment.exactSize,
                                variant.shader == player::Variant::Shader::Identifying};
    const Key key{variant.draw, variant.target, spot};
    Kept& kept = m_kept.at(spot.identifies ? 1 : 0);
    if (kept.key != key)
        drop(kept);
    kept.key = key;
    return kept.probe ? *kept.probe : kept.probe.emplace(m_replayer, target, spot);
}

player::Result FragmentRuns::run(const player::Variant& variant) {
    DrawProbe probe(m_replayer, variant.draw);
    if (!probe.usable())
        return {};
    const Features& features = m_replayer.device().features();
    const DrawTarget target = targetOf(m_replayer, variant.draw, variant.target);
    const bool identifies = variant.shader == player::Variant::Shader::Identifying;
    const bool clamps = !identifies && needsClamping(m_replayer, target);
    // With early tests, only so do the earlier ones store what this one will find.
    const bool withEarlier =
        !identifies && mayWriteStorage(m_replayer, true) && !mayFetch(m_replayer);
    const PixelProbe& pixel = probeFor(variant, target);
    std::optional<ScopedVariant> replaced;
    std::optional<ScopedNoClipping> unclipped;
    if (identifies) {
        const ProgramVariant ours = numbering.value_or(
            ProgramVariant{GL_FRAGMENT_SHADER, simpleFragmentShader(m_replayer, identifyFragment)});
        if (variant.without.has(Test::ViewClipping))
            unclipped.emplace(m_replayer, ours);
        else
            replaced.emplace(m_replayer, ours);
    }
    const std::optional<PixelValue>& winnerOver = variant.fragment.winnerOver;
    winnerOver ? pixel.applyTests(probe, *winnerOver)
               : choose(pixel, variant.fragment, withEarlier);
    switchOff(features, variant.without);
    if (variant.without.has(Test::Scissor))
        scissorTo(variant.pixel.value_or(Point()));
    if (clamps)
        glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_TRUE);
    player::Result result;
    if (winnerOver)
        result.fragments = takeQuery(features, inSampleQuery(features, [&] { probe.draw(); })) != 0;
    else
        probe.draw();
    if (clamps)
        glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FIXED_ONLY);
    PixelValue value = pixel.read();
    if (!value.stencil)
        throw std::runtime_error("this driver cannot read a stencil buffer, which a pixel's "
                                 "history needs. Open the capture on another.");
    if (!winnerOver)
        result.fragments = *std::exchange(value.stencil, std::nullopt);
    result.fragment = identifies ? identityOf(features, value)
                                 : protocol::Fragment{protocol::Fate::Passed, {}, {}, value};
    return result;
}

} // namespace stillframe::gl
