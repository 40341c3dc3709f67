// Takes away one cause of rejection after another, from the last to the first, until a sample
// passes.
#include "wrappers/gl/advice/advice.h"

#include "wrappers/gl/backend/debug/edges.h"
#include "wrappers/gl/replay/program_variant.h"

#include <cmath>
#include <fmt/ranges.h>

namespace stillframe::gl {
namespace {

struct Cause {
    const char* word;
    std::string text;
    bool mayBeOrdinary = true; // for some of the draws of a correct scene
};

std::optional<Cause> findRejection(Replayer& replayer, std::uint32_t draw, bool depthWasCleared) {
    DrawProbe probe(replayer, draw);
    const Features& features = replayer.device().features();
    const auto passes = [&] { return anySamples(features, probe.drawInQuery()); };
    const auto passesWithout = [&](GLenum test) {
        const bool on = glIsEnabled(test) != GL_FALSE;
        glDisable(test);
        return on && passes();
    };
    const auto state = [](GLenum pname) { return enumName(getInteger(pname)); };
    disableWrites();
    if (passesWithout(GL_DEPTH_TEST))
        return Cause{
            "depth",
            fmt::format("every fragment fails the depth test ({}).{}", state(GL_DEPTH_FUNC),
                        depthWasCleared ? ""
                                        : " Nothing in the frame has cleared that depth buffer."),
            depthWasCleared};
    if (passesWithout(GL_STENCIL_TEST))
        return Cause{"stencil",
                     fmt::format("every fragment fails the stencil test ({}, reference {}).",
                                 state(GL_STENCIL_FUNC), getInteger(GL_STENCIL_REF))};
    if (passesWithout(GL_ALPHA_TEST))
        return Cause{"alpha", fmt::format("every fragment fails the alpha test ({}).",
                                          state(GL_ALPHA_TEST_FUNC))};
    for (const GLenum test : {GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK,
                              GL_DEPTH_BOUNDS_TEST_EXT, GL_POLYGON_STIPPLE})
        if (passesWithout(test))
            return Cause{"masked", fmt::format("{} rejects every sample.", enumName(test)), false};
    std::optional<ScopedVariant> variant;
    keepAllFragments(replayer, variant);
    if (variant && passes())
        return Cause{"discarded", "its shader discards every fragment."};
    if (const Box box = scissorBox(); passesWithout(GL_SCISSOR_TEST))
        return Cause{
            "scissor",
            fmt::format("it lies outside the scissor box, {}x{} at {},{} from the bottom left.",
                        box.right - box.left, box.top - box.bottom, box.left, box.bottom)};
    if (passesWithout(GL_CULL_FACE))
        return Cause{
            "culled",
            fmt::format("every polygon in view is culled (GL_CULL_FACE_MODE is {}, GL_FRONT_FACE "
                        "{}). Check the order of the vertices, and whether a matrix mirrors them.",
                        state(GL_CULL_FACE_MODE), state(GL_FRONT_FACE))};
    for (GLint plane = getInteger(GL_MAX_CLIP_DISTANCES); plane-- > 0;) {
        if (!glIsEnabled(GL_CLIP_DISTANCE0 + plane))
            continue;
        // The probe does not bring these back.
        const ScopedSwitch unclipped(GL_CLIP_DISTANCE0 + plane, false);
        if (passes())
            return Cause{"clipped", fmt::format("clip plane {} cuts it all away.", plane)};
    }
    return std::nullopt;
}

Cause describeGeometry(const ClipPrimitives& primitives, bool clips) {
    constexpr std::array places{
        "left of the view", "right of the view",          "below the view",
        "above the view",   "nearer than the near plane", "beyond the far plane"};
    using Position = std::array<float, 4>;
    const auto allCorners = [](const ClipPrimitive& one, const auto& holds) {
        return std::all_of(one.positions.begin(), one.positions.begin() + one.corners, holds);
    };
    const auto everywhere = [&](const auto& holds) {
        return std::ranges::all_of(
            primitives.all, [&](const ClipPrimitive& one) { return allCorners(one, holds); });
    };
    constexpr std::size_t near = 4;
    const bool fromZero = getInteger(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE;
    const bool clamps = glIsEnabled(GL_DEPTH_CLAMP) != GL_FALSE;
    clearErrors();
    const auto isOutside = [&](const Position& at, std::size_t plane) {
        return (plane < near || !clamps) &&
               (plane == near && fromZero ? at[2] : distanceInside(at, plane)) < 0;
    };
    const auto outside = [&](const ClipPrimitive& one) {
        return std::ranges::any_of(std::array{0U, 1U, 2U, 3U, 4U, 5U}, [&](std::size_t plane) {
            return allCorners(one, [&](const Position& at) { return isOutside(at, plane); });
        });
    };
    if (primitives.all.empty())
        return primitives.whole ? Cause{"empty", "it has too few vertices for a primitive.", false}
                                : Cause{"off-screen", "it lies outside the view."};
    if (!everywhere(
            [](const Position& at) { return std::isfinite(at[0] + at[1] + at[2] + at[3]); }))
        return {"nan", "its positions are NaN or infinite. Check its matrices in Pipeline/VS.",
                false};
    if (everywhere([&](const Position& at) { return at == primitives.all[0].positions[0]; }) &&
        primitives.all[0].corners > 1)
        return {"degenerate",
                fmt::format("all its vertices come out at one point, ({}). Check "
                            "that its matrices are set, and its arrays enabled.",
                            fmt::join(primitives.all[0].positions[0], ", ")),
                false};
    if (everywhere([](const Position& at) { return at[3] <= 0; }))
        return {"off-screen", "it lies behind the eye."};
    for (std::size_t plane = 0; plane < places.size(); ++plane)
        if (everywhere([&](const Position& at) { return isOutside(at, plane); }))
            return {"off-screen", fmt::format("it lies {}.", places.at(plane))};
    if (std::ranges::all_of(primitives.all, outside))
        return {"off-screen", "it lies outside the view."};
    if (clips)
        return {"clipped",
                "it lies in view, so its clip or cull distances cut it away, unless it is too "
                "small to cover a pixel's centre."};
    return {"degenerate", "its primitives cover no pixel's centre: they are tiny, edge-on, or just "
                          "outside the view."};
}

Cause findCause(Replayer& replayer, std::uint32_t draw, bool depthWasCleared) {
    if (auto cause = findRejection(replayer, draw, depthWasCleared))
        return std::move(*cause);
    replayer.seekBefore(draw);
    std::array<GLint, 4> view{};
    glGetIntegerv(GL_VIEWPORT, view.data());
    const GLuint framebuffer = framebufferOf(replayer, draw);
    const auto images = imagesOf(replayer, framebuffer);
    const Size size = describeTarget(replayer, framebuffer, images.empty() ? 0 : images[0].first)
                          .value_or(DrawTarget())
                          .size;
    if (Box{view[0], view[1], view[0] + view[2], view[1] + view[3]}
            .within({0, 0, size.width, size.height})
            .empty())
        return {"off-screen",
                fmt::format("its viewport, {}x{} at {},{}, holds no pixel of the target.", view[2],
                            view[3], view[0], view[1]),
                false};
    bool clips = mayUse(replayer, "gl_CullDistance") &&
                 replayer.executor().programs().linked(getInteger(GL_CURRENT_PROGRAM)).hasSource();
    for (GLint plane = getInteger(GL_MAX_CLIP_DISTANCES); plane-- > 0;)
        clips = clips || glIsEnabled(GL_CLIP_DISTANCE0 + plane);
    try {
        return describeGeometry(clipPrimitives(replayer, draw), clips);
    } catch (const NoMesh&) {
        return {"unknown", "no fragment is made, and its vertices cannot be had to tell why."};
    }
}

} // namespace

Finding explainEmptyDraw(Replayer& replayer, std::uint32_t draw, bool depthWasCleared) {
    replayer.seekBefore(draw);
    const bool marksStencil =
        glIsEnabled(GL_STENCIL_TEST) && getInteger(GL_STENCIL_WRITEMASK) != 0 &&
        std::ranges::any_of(std::array{GL_STENCIL_FAIL, GL_STENCIL_PASS_DEPTH_FAIL,
                                       GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL},
                            [](GLenum pname) { return getInteger(pname) != GL_KEEP; });
    const bool testsEarly =
        mayUse(replayer, "early_fragment_tests") &&
        replayer.executor().programs().linked(getInteger(GL_CURRENT_PROGRAM)).hasSource();
    const Cause cause = findCause(replayer, draw, depthWasCleared);
    if (testsEarly && std::string_view(cause.word) == "discarded")
        return {draw, Finding::Severity::Note, "wrote-nothing", cause.word,
                "It writes only what its early tests do: " + cause.text};
    if (marksStencil &&
        (std::string_view(cause.word) == "depth" || std::string_view(cause.word) == "stencil"))
        return {draw, Finding::Severity::Note, "wrote-nothing", cause.word,
                "It writes only the stencil: " + cause.text};
    return {draw,
            Finding::Severity::Warning,
            "wrote-nothing",
            cause.word,
            "It writes nothing: " + cause.text,
            "",
            cause.mayBeOrdinary};
}

} // namespace stillframe::gl
