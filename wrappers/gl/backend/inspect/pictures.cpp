#include "wrappers/gl/backend/inspect/pictures.h"

#include "player/player_loop.h"
#include "wrappers/gl/backend/inspect/bindings.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::Image;

// Framebuffer 0 is the surface.
std::optional<Image> readTarget(Replayer& replayer, std::uint32_t surface, GLuint framebuffer) {
    player::reportActivity("reading the picture");
    Device& device = replayer.device();
    if (replayer.inList())
        replayer.invalidate();
    if (framebuffer != 0) {
        awaitStores(device.features());
        // A multisampled image is resolved by a blit.
        return replayer.executor().unconditionally(
            [&] { return readFramebuffer(device.features(), framebuffer); });
    }
    if (surface == 0)
        return std::nullopt;
    const Place place = device.place();
    if (place.readSurface != surface)
        device.use({place.context, surface, surface});
    std::optional<Image> image =
        readWindow(device.features(), device.surfaceSize(surface), GL_BACK);
    device.use(place);
    return image;
}

} // namespace

GLuint framebufferOf(Replayer& replayer, std::uint32_t draw) {
    return framebufferOf(
        replayer, draw != 0 ? std::optional(replayer.file().callOf(draw)) : std::nullopt, false);
}

Image pictureAfter(Replayer& replayer, std::uint32_t draw) {
    replayer.jumpAfter(draw);
    std::optional<Image> image =
        readTarget(replayer, replayer.device().place().drawSurface, framebufferOf(replayer, draw));
    if (!image)
        throw player::BadRequest(fmt::format(
            "no colour or depth target that can be read is bound at draw {}. Choose another draw.",
            player::numberOf(draw)));
    return std::move(*image);
}

std::optional<Image> finalPicture(Replayer& replayer, std::size_t frame) {
    const PictureSource& source = replayer.file().ending(frame).picture;
    replayer.seek(replayer.file().draws().frames[frame].end);
    if (source.context == 0)
        return std::nullopt;
    Device& device = replayer.device();
    const ScopeExit goBack([&, place = device.place()] { device.use(place); });
    if (device.place().context != source.context)
        device.use({source.context});
    return readTarget(replayer, source.surface,
                      source.surface != 0 ? 0 : getInteger(GL_DRAW_FRAMEBUFFER_BINDING));
}

} // namespace stillframe::gl
