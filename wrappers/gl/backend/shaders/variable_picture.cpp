// Draws again with a fragment shader that puts out one variable, under the draw's own tests.
#include "player/shaders/glsl/watch.h"
#include "wrappers/gl/backend/shaders/debugged_stage.h"
#include "wrappers/gl/backend/shaders/questions.h"
#include "wrappers/gl/state/pixel_store.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using player::BadRequest;
using protocol::PixelFormat;

// The alpha test would look at our output, so the shader has to make it.
std::string alphaRejection(const Features& features, const DebuggedStage& stage) {
    if (!features.legacy() || !glIsEnabled(GL_ALPHA_TEST))
        return {};
    const GLenum function = getInteger(GL_ALPHA_TEST_FUNC);
    if (function == GL_NEVER || function == GL_ALWAYS)
        return function == GL_NEVER ? "true" : "";
    constexpr std::array signs{"<", "==", "<=", ">", "!=", ">="};
    const glsl::Shader& shader = stage.shader();
    const auto& writes =
        std::ranges::find_if(shader.units, [](const glsl::Unit& unit) {
            return std::ranges::count(unit.tokens, "main", &glsl::Token::text) != 0;
        })->writes;
    for (const glsl::Access& write : writes) {
        const glsl::Variable& output = shader.variables[write.variable];
        const bool array = output.type.kind == glsl::Type::Kind::Array;
        if (output.storage == glsl::Variable::Storage::Output &&
            output.type.name().starts_with("vec4") && stage.locationOf(output.name) == 0)
            return fmt::format("!(clamp({}{}.a, 0.0, 1.0) {} {:#})", glsl::demotedName(output.name),
                               array ? "[0]" : "", signs.at(function - GL_LESS),
                               query<GLfloat>(glGetFloatv, GL_ALPHA_TEST_REF));
    }
    return {};
}

// False if the driver cannot.
bool copyDepthAndStencil(const DrawTarget& target, const Scratch& to) {
    const auto [width, height] = target.size;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target.framebuffer);
    clearErrors();
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height,
                      GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT, GL_NEAREST);
    to.bind();
    return !raisedError();
}

protocol::ShaderValues drawValues(Replayer& replayer, const protocol::GetShaderValues& request) {
    seekStage(replayer, request.draw, glsl::Stage::Fragment);
    const Features& features = replayer.device().features();
    const DebuggedStage stage(replayer, request.draw, glsl::Stage::Fragment);
    if (request.source >= stage.sources().size())
        throw BadRequest(fmt::format("the stage has no source {}. Give a number from 0 to {}.",
                                     request.source, stage.sources().size() - 1));
    const glsl::WatchedShader watched =
        glsl::addWatch(stage.shader(), {request.source, request.line, request.name, request.turn,
                                        alphaRejection(features, stage)});
    const DrawTarget target = targetOfDraw(replayer, request.draw, 0);
    protocol::ShaderValues values{watched.type.name(), std::uint32_t(watched.type.rows)};
    if (target.samples > 0)
        values.warnings.emplace_back("The target is multisampled: these are the values at the "
                                     "pixels' centres, tested against one sample.");

    DrawProbe probe(replayer, request.draw);
    const Scratch scratch(target.size, GL_RGBA32UI, 0, target.depthFormat);
    if (target.framebuffer == 0)
        scratch.orientLikeWindow(features);
    {
        const ScopedSwitch discard(GL_RASTERIZER_DISCARD, false);
        glDisable(GL_SCISSOR_TEST);
        scratch.clear();
        constexpr std::array unset{glsl::notReached, glsl::notReached, glsl::notReached,
                                   glsl::notReached};
        glClearBufferuiv(GL_COLOR, 0, unset.data());
    }
    const bool tested = target.depthFormat == 0 || copyDepthAndStencil(target, scratch);
    probe.restoreState();
    if (!tested) {
        switchOff(features, player::targetTests);
        values.warnings.emplace_back("The driver cannot copy the target's depth and stencil, so "
                                     "hidden fragments are shown too.");
    }
    for (const GLenum cap : {GL_BLEND, GL_COLOR_LOGIC_OP, GL_ALPHA_TEST})
        glDisable(cap);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    std::optional<ScopedVariant> scoped;
    stage.use(scoped, stage.variant(watched.sources, watched.library));
    probe.draw();
    if (const GLenum error = glGetError(); error != GL_NO_ERROR)
        throw glsl::Untraceable(
            request.line, fmt::format("with a probe added, the draw raises {}", enumName(error)));
    const PlainReading plain(features);
    const glsl::Type::Kind kind = watched.type.kind;
    values.image = {GLuint(target.size.width), GLuint(target.size.height),
                    kind == glsl::Type::Kind::Uint  ? PixelFormat::RgbaUint
                    : kind < glsl::Type::Kind::Uint ? PixelFormat::RgbaInt
                                                    : PixelFormat::RgbaFloat,
                    readAspect(features, target.size, Aspect::Color, PixelFormat::RgbaUint)};
    if (!values.image.consistent())
        throw std::runtime_error(
            "this driver cannot read back what the answer needs. Open the capture on another.");
    return values;
}

} // namespace

protocol::ShaderValues shaderValues(Replayer& replayer,
                                    const protocol::GetShaderValues& request) try {
    protocol::ShaderValues values = drawValues(replayer, request);
    flipRows(values.image);
    values.reached.resize(values.image.pixelCount());
    for (std::size_t pixel = 0; pixel < values.reached.size(); ++pixel) {
        std::array<std::uint32_t, 4> bits{};
        std::memcpy(bits.data(), &values.image.pixels[pixel * sizeof bits], sizeof bits);
        values.reached[pixel] = std::ranges::count(bits, glsl::notReached) != 4;
    }
    return values;
} catch (const glsl::Untraceable& obstacle) {
    throw BadRequest(obstacle.what());
} catch (const glsl::BadWatch& problem) {
    throw BadRequest(problem.what());
}

} // namespace stillframe::gl
