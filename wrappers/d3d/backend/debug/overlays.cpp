#include "player/debug/overlay_colors.h"
#include "wrappers/d3d/backend/debug/probe.h"
#include "wrappers/d3d/backend/debug/questions.h"
#include "wrappers/d3d/backend/inspect/frame.h"
#include "wrappers/d3d/backend/inspect/resources.h"
#include "wrappers/d3d/system/text.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

using protocol::Overlay;
using namespace player::overlay;
using FragmentCounts = std::vector<std::uint8_t>;

void paint(protocol::Image& picture, const std::function<Rgb(std::size_t, Rgb)>& colorOf) {
    for (std::size_t at = 0; at < picture.pixelCount(); ++at) {
        std::uint8_t* pixel = &picture.pixels[at * 4];
        std::ranges::copy(colorOf(at, {pixel[0], pixel[1], pixel[2]}), pixel);
        pixel[3] = 255;
    }
}

// Of the draws from `first` on that go to the same image as `last`.
// NOLINTNEXTLINE(performance-unnecessary-value-param): it is changed
protocol::Image onCanvas(Replayer& replayer, std::uint32_t first, std::uint32_t last, Probe probe,
                         std::size_t slot = 0) {
    replayer.seekBefore(last);
    const RenderTarget image = replayer.targetsOf(last).shown();
    while (probe.canvases.size() <= slot)
        probe.canvases.push_back(
            makeCanvas(replayer.deviceOf(last), image,
                       probe.keeps(Step::Depth) || probe.keeps(Step::Stencil)));
    for (std::uint32_t draw = first; draw <= last; ++draw) {
        replayer.seekBefore(draw);
        if (replayer.rasterizes(draw) && replayer.targetsOf(draw).shown().isSameAs(image))
            runProbe(replayer, draw, probe);
    }
    return pictureOf(targetOf(probe.canvases.back()));
}

FragmentCounts countFragments(Replayer& replayer, std::uint32_t first, std::uint32_t last,
                              Probe probe) {
    probe.counts = true;
    const protocol::Image faded = onCanvas(replayer, first, last, std::move(probe));
    FragmentCounts counts(faded.pixelCount());
    for (std::size_t at = 0; at < counts.size(); ++at) {
        // Where only some samples are covered it is still one. A shader's NaN counts as one too.
        const double left = protocol::channelValue(faded, at, 0);
        const double count = std::ceil(std::log(left) / std::log(Probe::fading) - 0.02);
        counts[at] = std::isnan(count) ? 1 : std::uint8_t(std::clamp(count, 0.0, 255.0));
    }
    return counts;
}

protocol::Image pictureOfOutput(Replayer& replayer, std::uint32_t draw, std::size_t slot) {
    return slot == 0 ? pictureAfter(replayer, draw)
                     : readTexels(replayer, {{}, draw, concat("color", slot)}).image;
}

// A fixed-point target hides such values, so the draw's own output counts too.
void markNotFinite(Replayer& replayer, const protocol::GetOverlay& request,
                   protocol::Image& picture) {
    const std::uint32_t draw = request.draw;
    const RenderTargets targets = replayer.targetsOf(draw);
    std::vector<double> totals(picture.pixelCount());
    for (std::size_t slot = 0; slot < std::max<std::size_t>(targets.colors.size(), 1); ++slot) {
        if (request.output.value_or(slot) != slot || (slot != 0 && !targets.colors[slot].resource))
            continue;
        const protocol::Image stored = pictureOfOutput(replayer, draw, slot);
        // The bits of an integer may spell a NaN.
        if (stored.format >= protocol::PixelFormat::RgbaInt || stored.pixelCount() != totals.size())
            continue;
        const protocol::Image output =
            onCanvas(replayer, draw, draw, Probe::upTo(Step::Depth), slot);
        for (std::size_t at = 0; at < totals.size() * 4; ++at)
            totals[at / 4] += protocol::channelValue(output, at / 4, at % 4) +
                              protocol::channelValue(stored, at / 4, at % 4);
    }
    paint(picture, [&](std::size_t at, Rgb color) { return markIfNotFinite(color, totals[at]); });
}

} // namespace

protocol::Image overlayPicture(Replayer& replayer, const protocol::GetOverlay& request) {
    const std::uint32_t draw = request.draw;
    protocol::Image picture = toRgba8(pictureOfOutput(replayer, draw, request.output.value_or(0)));
    if (!replayer.targetsOf(draw).shown().resource)
        throw player::BadRequest(concat(
            "draw ", draw, " cannot have an overlay: it has no target. ", "Choose another draw."));
    if (request.overlay == Overlay::NotFinite) {
        markNotFinite(replayer, request, picture);
    } else if (request.overlay == Overlay::Overdraw) {
        const FragmentCounts counts = countFragments(replayer, 1, draw, Probe::upTo(Step::Scissor));
        paint(picture, [&](std::size_t at, Rgb) {
            return heat.at(std::min<std::size_t>(counts[at], heat.size() - 1));
        });
    } else if (request.overlay == Overlay::Draw && draw != 0 &&
               replayer.file().draw(draw).method->action >= Action::Clear) {
        const auto areas = filledAreas(replayer.file().draw(draw), replayer.deviceOf(draw));
        paint(picture, [&](std::size_t at, Rgb color) {
            return holds(areas, {LONG(at % picture.width), LONG(at / picture.width)})
                       ? magenta
                       : dimmed(color);
        });
    } else if (request.overlay == Overlay::Draw || request.overlay == Overlay::Wireframe) {
        const bool edges = request.overlay == Overlay::Wireframe;
        const FragmentCounts marks = countFragments(replayer, draw, draw, {.wireframe = edges});
        paint(picture, [&](std::size_t at, Rgb color) {
            return marks[at] == 0 ? dimmed(color) : edges ? yellow : magenta;
        });
    } else {
        Probe probe = Probe::upTo(Step::Alpha);
        const FragmentCounts tested = countFragments(replayer, draw, draw, probe);
        probe.keeps(request.overlay == Overlay::Depth ? Step::Depth : Step::Stencil) = true;
        const FragmentCounts passed = countFragments(replayer, draw, draw, probe);
        paint(picture, [&](std::size_t at, Rgb color) {
            return passed[at] != 0 ? green : tested[at] != 0 ? red : dimmed(color);
        });
    }
    return picture;
}

} // namespace stillframe::d3d
