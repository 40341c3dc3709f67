#include "wrappers/gl/backend/inspect/image_reading.h"

namespace stillframe::gl {
namespace {

// As the blitter takes them: rows from the bottom, and one value for a depth or a stencil.
Bytes valuesOf(protocol::Image image, Aspect aspect) {
    flipRows(image);
    if (aspect == Aspect::Color)
        return std::move(image.pixels);
    const std::size_t size = transferOf(aspect, image.format).pixelSize;
    Bytes values;
    for (std::size_t at = 0; at < image.pixels.size(); at += bytesPerPixel(image.format))
        values.insert(values.end(), &image.pixels[at], &image.pixels[at + size]);
    return values;
}

} // namespace

void writeSamples(Replayer& replayer, const ImageObject& object, GLint level, GLint layer,
                  Aspect aspect, const std::vector<protocol::Image>& samples) {
    replayer.device().withHelper(object.surface, [&](Blitter& blitter) {
        // An attachment would keep a deleted image alive.
        const ScopeExit detach([&] { blitter.select({}, aspect); });
        if (!blitter.select({object.target, object.name, level, layer}, aspect))
            return;
        for (GLint sample = 0; sample < std::ssize(samples); ++sample) {
            const protocol::Image& image = samples[sample];
            blitter.paint({GLsizei(image.width), GLsizei(image.height)},
                          samples.size() > 1 ? sample : -1, image.format, valuesOf(image, aspect));
        }
    });
    clearErrors();
}

} // namespace stillframe::gl
