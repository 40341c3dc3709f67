#include "wrappers/gl/profile/picture_hashes.h"

#include "wrappers/common/player_loop.h"
#include "wrappers/gl/inspect/pictures.h"

namespace stillframe::gl {
namespace {

std::uint64_t hashAfter(Replayer& replayer, std::uint32_t draw) try {
    const protocol::Image image = pictureAfter(replayer, draw);
    const std::string_view bytes(reinterpret_cast<const char*>(image.pixels.data()),
                                 image.pixels.size());
    return std::hash<std::string_view>()(bytes) + image.width * 4 + std::uint8_t(image.format);
} catch (const common::BadRequest&) {
    return 0;
}

} // namespace

std::vector<std::uint64_t> hashPictures(Replayer& replayer,
                                        const std::vector<std::uint32_t>& draws) {
    std::vector<std::uint64_t> hashes;
    hashes.reserve(draws.size());
    for (const std::uint32_t draw : draws)
        hashes.push_back(hashAfter(replayer, draw));
    return hashes;
}

protocol::Image pictureBefore(Replayer& replayer, std::uint32_t draw) {
    replayer.seekBefore(draw);
    common::reportActivity("reading the picture");
    if (replayer.inList())
        replayer.spoil();
    Device& device = replayer.device();
    const Place place = device.place();
    const GLuint framebuffer = framebufferOf(replayer, draw);
    if (framebuffer == 0 && place.drawSurface == 0)
        return {};
    // A multisampled image is resolved by a blit, which a condition would hold back.
    const Restore restore([&, passes = replayer.executor().conditionPasses()] {
        device.use(place);
        replayer.executor().setCondition(passes);
    });
    replayer.executor().setCondition(true);
    device.use({place.context, place.drawSurface, place.drawSurface});
    return (framebuffer != 0
                ? readFramebuffer(device.features(), framebuffer)
                : readWindow(device.features(), device.surfaceSize(place.drawSurface), GL_BACK))
        .value_or(protocol::Image());
}

} // namespace stillframe::gl
