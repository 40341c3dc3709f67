// One replay finds the draws that cover the pixel, by queries that are read in batches; a second
// looks into only those.
#include "wrappers/gl/debug/pixel_history.h"

#include "wrappers/common/player_loop.h"
#include "wrappers/gl/debug/fragments.h"
#include "wrappers/gl/inspect/bindings.h"
#include "wrappers/gl/inspect/draw_kind.h"
#include "wrappers/gl/inspect/resource_ids.h"
#include "wrappers/gl/inspect/texels.h"
#include "wrappers/gl/replay/program_variant.h"

#include <fmt/ranges.h>

namespace stillframe::gl {
namespace {

using common::BadRequest;
using protocol::Fate;
using protocol::PixelEvent;
using protocol::PixelValue;

constexpr std::size_t queriesInABatch = 512;

struct Candidate {
    std::uint32_t draw;
    GLuint output;
    GLuint query = 0; // until it is read; 0 if the draw needs none
    bool covers = true;
    bool stores = false; // it writes the image other than as a target
};

DrawTarget chooseTarget(Replayer& replayer, const protocol::GetPixelHistory& request) {
    const std::uint32_t surface = replayer.file().layout().picture.surface;
    if (request.draw == 0 && surface != 0 && request.output == 0)
        return {.image = {keyOfWindow(surface)}, .size = replayer.device().surfaceSize(surface)};
    const std::uint32_t draw = request.draw != 0 ? request.draw : replayer.file().drawCount();
    replayer.seekBefore(draw);
    const GLuint framebuffer = framebufferOf(replayer, draw);
    const auto images = imagesOf(replayer, framebuffer);
    if (const auto target = describeTarget(replayer, framebuffer,
                                           request.output == 0 && !images.empty() ? images[0].first
                                                                                  : request.output))
        return *target;
    std::vector<GLuint> outputs;
    outputs.reserve(images.size());
    for (const auto& [output, image] : images)
        outputs.push_back(output);
    throw BadRequest(outputs.empty()
                         ? fmt::format("draw {} has no target. Choose another draw.", draw)
                         : fmt::format("draw {} has no output {}. Give one of: {}.", draw,
                                       request.output, fmt::join(outputs, ", ")));
}

GLuint queryCoverage(Replayer& replayer, std::uint32_t draw, Point at) {
    DrawProbe probe(replayer, draw);
    if (!probe.usable())
        return 0;
    disableTargetTests(replayer.device().features());
    disableWrites();
    scissorTo(at);
    glDisable(GL_CULL_FACE);
    glDisable(GL_ALPHA_TEST);
    std::optional<ScopedVariant> variant;
    if (!keepAllFragments(replayer, variant))
        return 0;
    // Running it twice could change what later draws cover.
    return mayWriteStorage(replayer, false) ? 0 : probe.drawInQuery();
}

bool clearsAnotherOutput(Arguments call, GLuint output) {
    return call.get("buffer") == GL_COLOR && call.get("drawbuffer") != output;
}

bool storesTo(Replayer& replayer, std::uint32_t draw, const ObjectKey& key) {
    if (key.nameClass != NameClass::Texture)
        return false;
    replayer.seekBefore(draw);
    const Call call = callOf(replayer.file(), draw);
    return !replayer.inList() &&
           (kindOf(call) == DrawKind::ClearTexture || mayUse(replayer, "image")) &&
           std::ranges::any_of(bindingsOf(replayer, call, false), [&](const Binding& one) {
               return one.writes && one.resource == key && !one.level;
           });
}

std::vector<Candidate> findCandidates(Replayer& replayer, const TargetImage& wanted, Point at) {
    const CaptureFile& file = replayer.file();
    std::vector<Candidate> candidates;
    std::size_t read = 0;
    for (std::uint32_t draw = 1; draw <= file.drawCount(); ++draw) {
        replayer.seekBefore(draw);
        const Call call = file.calls()[file.draw(draw).begin];
        const bool runs = call.error() == GL_NO_ERROR && replayer.executor().conditionPasses() &&
                          !replayer.experiments().switchesOff(draw);
        for (const auto& [output, image] : imagesOf(replayer, framebufferOf(replayer, draw))) {
            if (image != wanted || !runs)
                continue;
            if (rasterizes(file, draw))
                candidates.push_back({draw, output, queryCoverage(replayer, draw, at)});
            else if (filledBox(file, draw).holds(at) &&
                     !clearsAnotherOutput(call.arguments(), output))
                candidates.push_back({draw, output});
            break;
        }
        if (runs && (candidates.empty() || candidates.back().draw != draw) &&
            storesTo(replayer, draw, wanted.key))
            candidates.push_back({.draw = draw, .stores = true});
        // A query belongs to its context.
        if (draw < file.drawCount() && file.draw(draw + 1).context == file.draw(draw).context &&
            candidates.size() < read + queriesInABatch)
            continue;
        common::reportProgress("Finding the draws that cover the pixel", draw, file.drawCount());
        for (; read < candidates.size(); ++read)
            if (Candidate& one = candidates[read]; one.query != 0)
                one.covers = anySamples(replayer.device().features(), one.query);
    }
    std::erase_if(candidates, [](const Candidate& one) { return !one.covers; });
    return candidates;
}

bool sameColor(const PixelValue& a, const PixelValue& b) {
    return std::ranges::equal(bytesOf(a.color), bytesOf(b.color));
}

bool sameValue(const PixelValue& a, const PixelValue& b) {
    return sameColor(a, b) && a.depth == b.depth && a.stencil == b.stencil;
}

// The fragments' results are worked out, so the real draw must bear them out.
void checkAgainstDraw(PixelEvent& event, const PixelValue& expected, const DrawTarget& target) {
    const double step = std::exp2(-std::min(target.depthBits, 22));
    const bool agrees =
        std::abs(expected.depth.value_or(0) - event.after.depth.value_or(0)) <= step &&
        expected.stencil == event.after.stencil &&
        (event.fate == Fate::Passed || sameColor(event.before, event.after));
    if (target.samples > 0)
        event.warnings.emplace_back("The target is multisampled: these are the fragments at the "
                                    "pixel's centre, tested against one sample.");
    else if (!agrees)
        event.warnings.emplace_back(
            "The real draw left other values than these fragments explain, so their results cannot "
            "be trusted. A display list that changes the tests does that.");
    if (!agrees && !sameColor(event.before, event.after))
        event.fate = Fate::Passed;
}

bool scissorsAnyViewport() {
    for (GLint index = getInteger(GL_MAX_VIEWPORTS); index-- > 0;)
        if (glIsEnabledi(GL_SCISSOR_TEST, index))
            return true;
    return false;
}

std::optional<PixelEvent> examine(Replayer& replayer, const Candidate& candidate, Point at) {
    const CaptureFile& file = replayer.file();
    const auto targetNow = [&] {
        replayer.seekBefore(candidate.draw);
        return describeTarget(replayer, framebufferOf(replayer, candidate.draw), candidate.output)
            .value_or(DrawTarget());
    };
    DrawTarget target = targetNow();
    PixelEvent event{candidate.draw,
                     std::string(file.calls()[file.draw(candidate.draw).begin].command().name)};
    if (replayer.inList()) {
        event.warnings.emplace_back("It runs while a display list is being compiled, so it is not "
                                    "known whether it covers the pixel.");
        return event;
    }
    event.before = readPixel(replayer, target, at);
    std::optional<PixelValue> expected;
    if (rasterizes(file, candidate.draw)) {
        if (target.layered)
            event.warnings.emplace_back("The target is layered: these are the fragments of all "
                                        "layers, but the values of the first.");

        if (replayer.device().features().since(41, never) &&
            replayer.executor().programs().linked(getInteger(GL_CURRENT_PROGRAM)).hasSource() &&
            mayUse(replayer, "gl_ViewportIndex") && scissorsAnyViewport())
            event.warnings.emplace_back("A shader may choose a viewport with a scissor of its own, "
                                        "but these results follow the first viewport's.");
        expected = traceFragments(replayer, target, at, event);
        target = targetNow();
    } else if (!scissorBox().holds(at)) {
        event.fate = Fate::Scissor;
    }
    replayer.seekAfter(candidate.draw);
    event.after = readPixel(replayer, target, at);
    if (!expected)
        return event;
    if (event.fragments.empty() && sameValue(event.before, event.after))
        return std::nullopt;
    if (!event.fragments.empty())
        event.fate = std::ranges::max(event.fragments, {}, &protocol::Fragment::fate).fate;
    checkAgainstDraw(event, *expected, target);
    return event;
}

// Where a shader stores cannot be known, so it is listed if the texel changes.
std::optional<PixelEvent> examineStore(Replayer& replayer, std::uint32_t draw,
                                       const TargetImage& image,
                                       const protocol::GetPixelHistory& request) {
    const auto texel = [&](std::size_t position) {
        replayer.seek(position);
        const ScopedOwner owner(replayer, image.key);
        const ImageObject object = describeImageObject(replayer, image.key, owner.name());
        const auto level = std::ranges::find(object.levels, image.level, &MipLevel::number);
        const GLint layer = object.isCube() && image.layer >= GL_TEXTURE_CUBE_MAP_POSITIVE_X
                                ? image.layer - GL_TEXTURE_CUBE_MAP_POSITIVE_X
                                : image.layer;
        const auto samples = level == object.levels.end()
                                 ? std::vector<protocol::Image>()
                                 : readSamples(replayer, object, *level, layer, Aspect::Color);
        PixelValue value;
        for (std::size_t channel = 0; channel < 4 && !samples.empty() &&
                                      request.x < samples[0].width && request.y < samples[0].height;
             ++channel)
            value.color.push_back(protocol::channelValue(
                samples[0], std::size_t{request.y} * samples[0].width + request.x, channel));
        return value;
    };
    const DrawSpan& span = replayer.file().draw(draw);
    PixelEvent event{draw, std::string(callOf(replayer.file(), draw).command().name), Fate::Passed,
                     texel(span.begin), texel(span.end)};
    return sameColor(event.before, event.after) ? std::nullopt : std::optional(event);
}

} // namespace

protocol::PixelHistory pixelHistory(Replayer& replayer, const protocol::GetPixelHistory& request) {
    const DrawTarget target = chooseTarget(replayer, request);
    if (request.x >= GLuint(target.size.width) || request.y >= GLuint(target.size.height))
        throw BadRequest(
            fmt::format("there is no pixel {},{}. Give x from 0 to {}, and y from 0 to {}.",
                        request.x, request.y, target.size.width - 1, target.size.height - 1));
    const Point at{GLint(request.x), target.size.height - 1 - GLint(request.y)};
    protocol::PixelHistory history{resourceId(replayer.file(), target.image.key)};
    const std::vector<Candidate> candidates = findCandidates(replayer, target.image, at);
    for (const Candidate& candidate : candidates) {
        common::reportProgress("Following the fragments", &candidate - candidates.data(),
                               candidates.size());
        std::optional<PixelEvent> event =
            candidate.stores ? examineStore(replayer, candidate.draw, target.image, request)
                             : examine(replayer, candidate, at);
        if (!event)
            continue;
        if (!history.events.empty() && !event->before.color.empty() &&
            !history.events.back().after.color.empty() &&
            !sameColor(history.events.back().after, event->before))
            event->warnings.emplace_back("Since the event before, the pixel was changed by an "
                                         "upload, a copy, or through a view.");
        history.events.push_back(std::move(*event));
    }
    return history;
}

} // namespace stillframe::gl
