#include "wrappers/gl/backend/profile/trials.h"

#include "wrappers/gl/backend/debug/draw_target.h"
#include "wrappers/gl/backend/profile/queries.h"
#include "wrappers/gl/backend/profile/tiny_textures.h"
#include "wrappers/gl/state/context_state.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using player::Result;
using Wanted = player::Variant::Wanted;

Result measure(Replayer& replayer, const player::Variant& variant) {
    const Features& features = replayer.device().features();
    const auto draw = [&] { replayer.seekAfter(variant.draw); };
    if (variant.wanted == Wanted::WallTime)
        return {.milliseconds = wallMilliseconds(draw)};
    const bool timed = variant.wanted == Wanted::TimerTime;
    const bool counted =
        features.since(15, never) && replayer.file().draw(variant.draw).rasterizes();
    glFinish();
    timerWasDisturbed(features);
    clearErrors();
    GLuint name = 0;
    if (timed || counted)
        name = inQuery(timed ? GL_TIME_ELAPSED : GL_SAMPLES_PASSED, draw);
    else
        draw();
    const GLenum error = glGetError();
    const std::optional<std::uint64_t> value = name != 0 ? takeQuery(features, name) : std::nullopt;
    if (error != GL_NO_ERROR)
        return {fmt::format("The draw raises {}.", enumName(error))};
    if (!timed)
        return {.samples = value};
    return value && !timerWasDisturbed(features) ? Result{.milliseconds = double(*value) / 1e6}
                                                 : Result();
}

} // namespace

Result runTrial(Replayer& replayer, const player::Variant& variant) try {
    replayer.seekBefore(variant.draw);
    const ScopeExit invalidate([&] { replayer.invalidate(); });
    const Features& features = replayer.device().features();
    std::optional<TinyTextures> textures;
    std::optional<ScopedVariant> trivial;
    if (variant.tinyTextures && textures.emplace(features).empty())
        return {"No texture is bound."};
    if (variant.shader == player::Variant::Shader::Trivial) {
        if (!features.since(20, 20))
            return {"The context has no shaders."};
        if (getInteger(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0)
            return {"The program cannot be changed while transform feedback runs."};
        trivial.emplace(replayer, whiteFragments(replayer));
    }
    if (textures)
        textures->bind();
    if (variant.pixel)
        scissorTo(*variant.pixel);
    const Box scissor = scissorBox();
    Result result = measure(replayer, variant);
    if ((textures && !textures->stillBound()) ||
        (trivial && programOfStage(features, GL_FRAGMENT_SHADER) != trivial->program()) ||
        (variant.pixel && (scissorBox().first != scissor.first || scissorBox().end != scissor.end)))
        return {"A display list or an experiment sets that state during the draw."};
    return result;
} catch (const NoVariant& refusal) {
    return {std::string("No trivial shader can be linked: ") + refusal.what()};
}

} // namespace stillframe::gl
