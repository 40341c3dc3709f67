// Each draw is run again on the one pixel, with one more of its steps each time.
#include "player/player_loop.h"
#include "wrappers/d3d/backend/debug/probe.h"
#include "wrappers/d3d/backend/debug/questions.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/system/text.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

using protocol::Fate;
using protocol::ImageAspect;
using protocol::PixelEvent;
using protocol::PixelValue;

// Adds what that image has at the pixel, as far as it can be read.
void addTexel(PixelValue& value, const RenderTarget& target, POINT at) {
    const std::unique_ptr<Resource> resource = openResource(target.resource);
    if (!resource)
        return;
    const Shape& shape = resource->shape();
    if (shape.format->channels.empty() ||
        UINT(at.x) >= shape.atMip(shape.width, target.subresource) ||
        UINT(at.y) >= shape.atMip(shape.height, target.subresource))
        return;
    const bool viewed = target.format != nullptr && shape.format->name.ends_with("TYPELESS");
    const Format& format = viewed ? *target.format : *shape.format;
    resource->read(target.subresource, [&](const Mapped& mapped) {
        const std::uint8_t* texel = mapped.data + target.slice * mapped.slicePitch +
                                    at.y * mapped.rowPitch + at.x * format.blockBytes;
        if (const Channel* stencil = format.find('S'))
            value.stencil = std::uint32_t(valueOf(*stencil, texel));
        if (const Channel* depth = format.find('D')) {
            value.depth = valueOf(*depth, texel);
            return;
        }
        const protocol::Image one = decodeImage(format, texel, 1, 1, ImageAspect::Color);
        for (std::size_t channel = 0; channel < 4; ++channel)
            value.color.push_back(protocol::channelValue(one, 0, channel));
    });
}

bool sameColor(const PixelValue& first, const PixelValue& second) {
    return std::ranges::equal(first.color, second.color, [](double one, double other) {
        return one == other || (std::isnan(one) && std::isnan(other));
    });
}

struct Historian {
    Replayer& replayer;
    RenderTarget image;
    POINT at;

    std::uint64_t count(std::uint32_t draw, Step last) const {
        Probe probe = Probe::upTo(last);
        probe.pixel = at;
        return countProbe(replayer, draw, probe);
    }

    bool scissored(std::uint32_t draw) const {
        replayer.seekBefore(draw);
        const std::optional<RECT> scissor = scissorOf(replayer.deviceOf(draw));
        return scissor && !holds({*scissor}, at);
    }

    Fate fateOf(std::uint32_t draw) const {
        if (count(draw, Step::Cull) == 0)
            return Fate::Culled;
        if (scissored(draw))
            return Fate::Scissor;
        for (const auto& [step, fate] :
             {std::pair(Step::Shader, Fate::Discarded), std::pair(Step::Alpha, Fate::Alpha),
              std::pair(Step::Stencil, Fate::Stencil), std::pair(Step::Depth, Fate::Depth)})
            if (count(draw, step) == 0)
                return fate;
        return Fate::Passed;
    }

    // Of the last fragment that comes that far.
    PixelValue outputOf(std::uint32_t draw, std::size_t slot, Fate fate, bool several) const {
        Probe probe = Probe::upTo(fate == Fate::Passed && several  ? Step::Depth
                                  : fate == Fate::Alpha            ? Step::Shader
                                  : fate == Fate::Depth && several ? Step::Stencil
                                                                   : Step::Alpha);
        probe.pixel = at;
        probe.writes = probe.keeps(Step::Depth);
        while (probe.canvases.size() <= slot)
            probe.canvases.push_back(
                makeCanvas(replayer.deviceOf(draw), image, probe.keeps(Step::Stencil)));
        runProbe(replayer, draw, probe);
        PixelValue output;
        addTexel(output, targetOf(probe.canvases.back()), at);
        return output;
    }

    void followFragments(PixelEvent& event, std::size_t slot, std::uint64_t samples) const {
        const Shape shape = openResource(image.resource)->shape();
        event.fate = fateOf(event.draw);
        protocol::Fragment& fragment = event.fragments.emplace_back(protocol::Fragment{event.fate});
        const bool floats = std::ranges::none_of(shape.format->channels, [](const Channel& one) {
            return one.encoding == Encoding::Uint || one.encoding == Encoding::Sint ||
                   one.name == 'D';
        });
        if (shape.samples > 1)
            event.warnings.emplace_back("The target is multisampled: the result is that of the "
                                        "sample that came furthest, and the values are resolved.");
        else if (event.fate > Fate::Discarded && floats)
            fragment.output = outputOf(event.draw, slot, event.fate, samples > 1);
        if (shape.samples == 1 && samples > 1)
            event.warnings.push_back(concat("The draw has ", samples, " fragments here. Only the ",
                                            "last of those that came furthest is shown."));
        if (shape.layers * shape.depth > 1)
            event.warnings.emplace_back("If the target is layered, these are the fragments of all "
                                        "its layers, but the values of the first.");
    }

    std::optional<PixelEvent> examine(std::uint32_t draw) const {
        replayer.seekBefore(draw);
        const Call& call = replayer.file().draw(draw);
        const RenderTargets targets = replayer.targetsOf(draw);
        const auto color = std::ranges::find_if(
            targets.colors, [&](const RenderTarget& one) { return one.isSameAs(image); });
        if (!replayer.runs(draw) ||
            (color == targets.colors.end() && !targets.depth.isSameAs(image)))
            return std::nullopt;
        const Action action = call.method->action;
        const std::uint64_t samples = action == Action::Draw ? count(draw, Step::None) : 0;
        if (action == Action::Draw ? samples == 0
                                   : !holds(filledAreas(call, replayer.deviceOf(draw)), at))
            return std::nullopt;
        const auto valueNow = [&] {
            PixelValue value;
            if (color != targets.colors.end())
                addTexel(value, *color, at);
            addTexel(value, targets.depth, at);
            return value;
        };

        PixelEvent event{draw, std::string(call.method->shortName())};
        if (action == Action::Draw)
            followFragments(event, color - targets.colors.begin(), samples);
        else if (call.id() == Id::IDirect3DDevice9_Clear && scissored(draw))
            event.fate = Fate::Scissor;
        replayer.seekBefore(draw);
        event.before = valueNow();
        replayer.seekAfter(draw);
        event.after = valueNow();
        const bool changed = !sameColor(event.before, event.after);
        if (changed && std::exchange(event.fate, Fate::Passed) != Fate::Passed)
            event.warnings.emplace_back("The real draw changed the pixel, although each fragment "
                                        "fails by itself: one of them prepares the next.");
        // Where a dispatch stores cannot be known.
        return changed || action != Action::Dispatch ? std::optional(event) : std::nullopt;
    }
};

RenderTarget chooseImage(Replayer& replayer, const protocol::GetPixelHistory& request) {
    if (request.draw == 0 && request.output == 0 && replayer.presentedTarget().resource)
        return replayer.presentedTarget();
    const std::uint32_t draw = request.draw != 0 ? request.draw : replayer.file().drawCount();
    replayer.seekBefore(draw);
    const RenderTargets targets = replayer.targetsOf(draw);
    RenderTarget target = request.output == 0                      ? targets.shown()
                          : request.output < targets.colors.size() ? targets.colors[request.output]
                                                                   : RenderTarget();
    if (!target.resource)
        throw player::BadRequest(concat("draw ", draw, " has no output ", request.output,
                                        ". Choose another draw or output."));
    return target;
}

} // namespace

protocol::PixelHistory pixelHistory(Replayer& replayer, const protocol::GetPixelHistory& request) {
    const Historian historian{
        replayer, chooseImage(replayer, request), {LONG(request.x), LONG(request.y)}};
    const Shape shape = openResource(historian.image.resource)->shape();
    const std::uint32_t width = shape.atMip(shape.width, historian.image.subresource);
    const std::uint32_t height = shape.atMip(shape.height, historian.image.subresource);
    if (request.x >= width || request.y >= height)
        throw player::BadRequest(concat("there is no pixel ", request.x, ",", request.y,
                                        ". Give x from 0 to ", width - 1, ", and y from 0 to ",
                                        height - 1, "."));
    protocol::PixelHistory history{refText(replayer.objects().refOf(historian.image.resource))};
    for (std::uint32_t draw = 1; draw <= replayer.file().drawCount(); ++draw) {
        player::reportProgress("Following the fragments", draw, replayer.file().drawCount());
        std::optional<PixelEvent> event = historian.examine(draw);
        if (!event)
            continue;
        if (!history.events.empty() && !sameColor(history.events.back().after, event->before))
            event->warnings.emplace_back(
                "Since the event before, the pixel was changed by an upload or a copy.");
        history.events.push_back(std::move(*event));
    }
    return history;
}

} // namespace stillframe::d3d
