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

} // namespace stillframe::gl
