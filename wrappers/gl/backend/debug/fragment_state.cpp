#include "wrappers/gl/backend/debug/fragment_state.h"

#include <fmt/ranges.h>

namespace stillframe::gl {
namespace {

using player::Test;

// Its position, or else the list's size.
template <class Enum>
Enum placeAmong(GLenum value, std::initializer_list<GLenum> values) {
    return Enum(std::ranges::find(values, value) - values.begin());
}

// From GL_NEVER to GL_ALWAYS, the low bits stand for less, equal and greater.
player::Comparison comparisonOf(GLint function) {
    return player::Comparison(function & 7);
}

player::StencilFace readFace(bool back) {
    const auto get = [&](GLenum front, GLenum other) { return getInteger(back ? other : front); };
    const auto operation = [&](GLenum front, GLenum other) {
        return placeAmong<player::StencilOperation>(
            get(front, other),
            {GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_DECR, GL_INVERT, GL_INCR_WRAP});
    };
    return {comparisonOf(get(GL_STENCIL_FUNC, GL_STENCIL_BACK_FUNC)),
            std::clamp(get(GL_STENCIL_REF, GL_STENCIL_BACK_REF), 0, 255),
            get(GL_STENCIL_VALUE_MASK, GL_STENCIL_BACK_VALUE_MASK),
            get(GL_STENCIL_WRITEMASK, GL_STENCIL_BACK_WRITEMASK) & 0xFF,
            operation(GL_STENCIL_FAIL, GL_STENCIL_BACK_FAIL),
            operation(GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL),
            operation(GL_STENCIL_PASS_DEPTH_PASS, GL_STENCIL_BACK_PASS_DEPTH_PASS)};
}

player::DepthStencilRules readTests(const Features& features, const DrawTarget& target) {
    const bool exact = target.depthBits == 24 || target.floatDepth();
    return {glIsEnabled(GL_DEPTH_TEST) && target.depthBits != 0,
            getInteger(GL_DEPTH_WRITEMASK) != 0,
            comparisonOf(getInteger(GL_DEPTH_FUNC)),
            exact ? 0 : std::exp2(std::min(target.depthBits, 23)) - 1,
            glIsEnabled(GL_STENCIL_TEST) && target.stencilBits != 0,
            {readFace(false), readFace(features.since(20, 20))}};
}

player::BlendFactor factorOf(GLenum factor) {
    // In pairs, in the order of BlendFactor::Of.
    const int place = placeAmong<int>(
        factor, {GL_ONE, GL_ZERO, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_SRC_ALPHA,
                 GL_ONE_MINUS_SRC_ALPHA, GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR, GL_DST_ALPHA,
                 GL_ONE_MINUS_DST_ALPHA, GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_COLOR,
                 GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA, GL_SRC1_COLOR,
                 GL_ONE_MINUS_SRC1_COLOR, GL_SRC1_ALPHA, GL_ONE_MINUS_SRC1_ALPHA});
    return {player::BlendFactor::Of(place / 2), place % 2 != 0};
}

void addFormat(player::Blending& blending, Replayer& replayer, const DrawTarget& target) {
    const Features& features = replayer.device().features();
    const bool converts = (features.es() && !features.has("GL_EXT_sRGB_write_control")) ||
                          glIsEnabled(GL_FRAMEBUFFER_SRGB);
    if (target.buffer == GL_NONE)
        return;
    if (target.framebuffer == 0) {
        const SurfaceLayout& surface = replayer.device().surface(target.image.resource.number);
        blending.bits = {GLint(surface.redBits), GLint(surface.greenBits), GLint(surface.blueBits),
                         GLint(surface.alphaBits)};
        blending.known = blending.known && !surface.floating;
        blending.encodes = converts && surface.srgb;
        blending.mayEncode = converts && !features.es(); // as NVIDIA's windows do
        return;
    }
    const auto get = [&](GLenum pname) {
        return query(glGetFramebufferAttachmentParameteriv, GL_DRAW_FRAMEBUFFER, target.buffer,
                     pname);
    };
    for (GLenum channel = 0; channel < 4; ++channel)
        blending.bits.at(channel) = get(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE + channel);
    blending.encoding = placeAmong<base::Encoding>(
        get(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE),
        {GL_UNSIGNED_NORMALIZED, GL_SIGNED_NORMALIZED, GL_UNSIGNED_INT, GL_INT, GL_FLOAT});
    blending.encodes = converts && get(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
    // Mesa takes a signed target for one of fixed point, and clamps.
    blending.mayDropSign = blending.encoding == base::Encoding::Snorm && features.legacy() &&
                           getInteger(GL_CLAMP_FRAGMENT_COLOR) == GL_FIXED_ONLY;
}

std::string settingOf(Test test, const std::vector<std::string>& switches) {
    const auto state = [](GLenum pname) { return enumName(getInteger(pname)); };
    switch (test) {
    case Test::Depth:
        return state(GL_DEPTH_FUNC);
    case Test::Stencil:
        return fmt::format("{}, reference {}", state(GL_STENCIL_FUNC), getInteger(GL_STENCIL_REF));
    case Test::Alpha:
        return state(GL_ALPHA_TEST_FUNC);
    case Test::Culling:
        return fmt::format("GL_CULL_FACE_MODE is {}, GL_FRONT_FACE {}", state(GL_CULL_FACE_MODE),
                           state(GL_FRONT_FACE));
    default:
        return fmt::to_string(fmt::join(switches, " or "));
    }
}

} // namespace

bool mayFetch(Replayer& replayer) {
    return mayUse(replayer, "_framebuffer_fetch");
}

player::Blending readBlending(Replayer& replayer, const DrawTarget& target) {
    const Features& features = replayer.device().features();
    const bool indexed = features.since(40, 32, "GL_ARB_draw_buffers_blend");
    const auto get = [&](GLenum pname) {
        return GLenum(indexed ? getInteger(pname, target.output) : getInteger(pname));
    };
    const auto rule = [&](GLenum equation, GLenum source, GLenum destination) {
        return player::BlendRule{placeAmong<player::BlendRule::Equation>(
                                     get(equation), {GL_FUNC_ADD, GL_FUNC_SUBTRACT,
                                                     GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX}),
                                 factorOf(get(source)), factorOf(get(destination))};
    };
    const bool several = features.since(30, 32);
    player::Blending blending;
    blending.enabled = target.outputFormat() == GL_RGBA32F &&
                       (several ? glIsEnabledi(GL_BLEND, target.output) : glIsEnabled(GL_BLEND));
    blending.rules = {rule(GL_BLEND_EQUATION_RGB, GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB),
                      rule(GL_BLEND_EQUATION_ALPHA, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA)};
    std::array<GLint, 4> mask{};
    several ? glGetIntegeri_v(GL_COLOR_WRITEMASK, target.output, mask.data())
            : glGetIntegerv(GL_COLOR_WRITEMASK, mask.data());
    std::ranges::copy(mask, blending.written.begin());
    std::array<GLfloat, 4> constant{};
    glGetFloatv(GL_BLEND_COLOR, constant.data());
    blending.constant.assign(constant.begin(), constant.end());
    blending.known =
        target.buffer != GL_NONE && target.samples == 0 &&
        (features.es() || !glIsEnabled(GL_COLOR_LOGIC_OP)) &&
        (!blending.enabled || blending.rules[0].equation <= player::BlendRule::Equation::Max);
    addFormat(blending, replayer, target);
    clearErrors();
    return blending;
}

player::FragmentRules readFragmentRules(Replayer& replayer, std::uint32_t draw,
                                        const DrawTarget& target) {
    const Features& features = replayer.device().features();
    player::FragmentRules rules{.tests = readTests(features, target)};
    if (!canProbe(features))
        rules.whyNoFragments = "In this version of OpenGL ES, only the draws that change the pixel "
                               "can be listed, without their fragments.";
    rules.blending = readBlending(replayer, target);
    rules.culls = glIsEnabled(GL_CULL_FACE);
    rules.scissors = scissorBoxes(features);
    rules.testsAlpha = features.fixedFunction() && glIsEnabled(GL_ALPHA_TEST);
    // A driver may join or split other draws as it likes, and numbers the primitives of each.
    rules.numbersPrimitives = replayer.file().callOf(draw).command().has(Trait::Arrays);
    rules.fetches = mayFetch(replayer);
    rules.discardsLate =
        !rules.fetches && mayDiscard(replayer) && mayUse(replayer, "early_fragment_tests");
    rules.shaderDecides = mayDiscard(replayer) || mayUse(replayer, "gl_FragDepth");
    return rules;
}

player::Rasterizing readRasterizing(Replayer& replayer) {
    player::Rasterizing state{.scissor = scissorBox()};
    for (int test = 0; test <= int(Test::Depth); ++test) {
        std::vector<std::string> switches;
        for (const GLenum one : switchesOf(Test(test)))
            if (glIsEnabled(one))
                switches.push_back(enumName(one));
        if (!switches.empty())
            state.tests.push_back({Test(test), settingOf(Test(test), switches)});
    }
    for (GLuint plane = getInteger(GL_MAX_CLIP_DISTANCES); plane-- > 0;)
        if (glIsEnabled(GL_CLIP_DISTANCE0 + plane))
            state.tests.push_back({Test::UserClipping, "", plane});
    std::array<GLint, 4> viewport{};
    glGetIntegerv(GL_VIEWPORT, viewport.data());
    state.viewport = std::apply(boxOf, viewport);
    state.depthFromZero = getInteger(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE;
    state.clampsDepth = glIsEnabled(GL_DEPTH_CLAMP);
    const bool hasSource =
        replayer.executor().programs().linked(getInteger(GL_CURRENT_PROGRAM)).hasSource();
    state.clipsByShader = hasSource && mayUse(replayer, "gl_CullDistance");
    state.testsEarly = hasSource && mayUse(replayer, "early_fragment_tests");
    clearErrors();
    return state;
}

} // namespace stillframe::gl
