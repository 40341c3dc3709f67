#include "wrappers/gl/backend/debug/overlays.h"

#include "player/debug/overlay_colors.h"
#include "wrappers/gl/backend/debug/draw_images.h"
#include "wrappers/gl/backend/debug/edges.h"
#include "wrappers/gl/backend/inspect/pictures.h"
#include "wrappers/gl/backend/inspect/texels.h"

#include <cmath>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::Image;
using protocol::Overlay;
using namespace player::overlay;

// `colorOf` takes a pixel's position from the bottom left, and its colour.
void paint(Image& picture, const std::function<Rgb(std::size_t, Rgb)>& colorOf) {
    for (std::size_t y = 0; y < picture.height; ++y) {
        std::uint8_t* pixel = &picture.pixels[(picture.height - 1 - y) * picture.width * 4];
        for (std::size_t x = 0; x < picture.width; ++x, pixel += 4) {
            std::ranges::copy(colorOf(y * picture.width + x, {pixel[0], pixel[1], pixel[2]}),
                              pixel);
            pixel[3] = 255;
        }
    }
}

Marks coverage(Replayer& replayer, std::uint32_t draw, Size size, Reach reach) {
    replayer.seekBefore(draw);
    if (!rasterizes(replayer.file(), draw)) {
        Marks marks(size.area());
        const Box box = draw != 0 && reach == Reach::Anywhere
                            ? filledBox(replayer.file(), draw).within(scissorBox())
                            : Box();
        for (std::size_t at = 0; at < marks.size(); ++at)
            marks[at] = box.holds({GLint(at % size.width), GLint(at / size.width)});
        return marks;
    }
    if (reach == Reach::Edges && replayer.device().features().es())
        return traceEdges(replayer, draw, size);
    FragmentCounter counter(size);
    counter.add(replayer, draw, reach);
    return counter.take(replayer);
}

Marks overdraw(Replayer& replayer, std::uint32_t last, const DrawTarget& target) {
    const CaptureFile& file = replayer.file();
    Marks total(target.size.area());
    FragmentCounter counter(target.size);
    for (std::uint32_t draw = 1; draw <= last; ++draw) {
        player::reportProgress("Counting fragments", draw, last);
        replayer.seekBefore(draw);
        const auto images = imagesOf(replayer, framebufferOf(replayer, draw));
        if (rasterizes(file, draw) &&
            std::ranges::count(images, target.image, &std::pair<GLuint, TargetImage>::second) != 0)
            counter.add(replayer, draw, Reach::Tests);
        if (draw == last || file.draw(draw + 1).context != file.draw(draw).context)
            std::ranges::transform(total, counter.take(replayer), total.begin(),
                                   [](int a, int b) { return std::min(a + b, 255); });
    }
    return total;
}

Image pictureOfOutput(Replayer& replayer, std::uint32_t draw, GLuint output) {
    return output == 0 ? pictureAfter(replayer, draw)
                       : readTexels(replayer, {{}, draw, fmt::format("color{}", output)}).image;
}

// A fixed-point target hides such values, so the draw's own output counts too.
void addNotFinite(Replayer& replayer, std::uint32_t draw, GLuint output, Size size,
                  std::vector<double>& totals) {
    Image stored = pictureOfOutput(replayer, draw, output);
    flipRows(stored);
    replayer.seekBefore(draw);
    OutputSum sum;
    if (rasterizes(replayer.file(), draw))
        sum.add(replayer, draw, requireTarget(replayer, draw, output), true);
    const std::vector<float> values = sum.take(replayer);
    for (std::size_t y = 0; y < std::min<std::size_t>(size.height, stored.height); ++y)
        for (std::size_t x = 0; x < std::min<std::size_t>(size.width, stored.width); ++x)
            for (std::size_t at = y * stored.width + x, channel = 0; channel < 4; ++channel)
                totals[y * size.width + x] += (values.empty() ? 0 : values[at * 4 + channel]) +
                                              protocol::channelValue(stored, at, channel);
}

} // namespace

Image overlayPicture(Replayer& replayer, const protocol::GetOverlay& request) {
    const std::uint32_t draw = request.draw;
    Image picture = toRgba8(pictureOfOutput(replayer, draw, request.output.value_or(0)));
    replayer.seekBefore(draw);
    const auto images = imagesOf(replayer, framebufferOf(replayer, draw));
    const auto target =
        images.empty() ? std::nullopt
                       : std::optional(requireTarget(replayer, draw, request.output.value_or(0)));
    if (!target || target->size != Size{GLsizei(picture.width), GLsizei(picture.height)} ||
        replayer.inList())
        throw player::BadRequest(
            fmt::format("draw {} cannot have an overlay: it writes no such picture, or runs while "
                        "a display list is compiled. Choose another draw.",
                        draw));

    if (request.overlay == Overlay::NotFinite) {
        std::vector<double> totals(target->size.area());
        for (const auto& [output, image] : images)
            if (!request.output || output == target->output)
                addNotFinite(replayer, draw, output, target->size, totals);
        paint(picture,
              [&](std::size_t at, Rgb color) { return markIfNotFinite(color, totals[at]); });
    } else if (request.overlay == Overlay::Overdraw) {
        const Marks counts = overdraw(replayer, draw, *target);
        paint(picture, [&](std::size_t at, Rgb) {
            return heat.at(std::min<std::size_t>(counts[at], heat.size() - 1));
        });
    } else if (request.overlay == Overlay::Draw || request.overlay == Overlay::Wireframe) {
        const bool edges = request.overlay == Overlay::Wireframe;
        const Marks marks =
            coverage(replayer, draw, target->size, edges ? Reach::Edges : Reach::Anywhere);
        paint(picture, [&](std::size_t at, Rgb color) {
            return marks[at] == 0 ? dimmed(color) : edges ? yellow : magenta;
        });
    } else {
        const Marks tested = coverage(replayer, draw, target->size, Reach::Tests);
        const Marks passed =
            target->depthFormat == 0 || !rasterizes(replayer.file(), draw)
                ? tested
                : passingPixels(replayer, draw, *target,
                                request.overlay == Overlay::Depth ? Aspect::Depth
                                                                  : Aspect::Stencil);
        paint(picture, [&](std::size_t at, Rgb color) {
            return passed[at] != 0 ? green : tested[at] != 0 ? red : dimmed(color);
        });
    }
    return picture;
}

} // namespace stillframe::gl
