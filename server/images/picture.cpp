#include "server/images/picture.h"

#include "server/images/png.h"
#include "server/support/error.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace stillframe::server {
namespace {

using protocol::Bytes;
using protocol::Image;

// Each new pixel is the mean of those it covers, so that thin lines do not drop out.
Image shrink(const Image& source, std::uint32_t width, std::uint32_t height) {
    Image small{width, height, source.format};
    small.pixels.reserve(small.pixelCount() * 4);
    for (std::uint64_t y = 0; y < height; ++y) {
        const std::uint64_t top = y * source.height / height;
        const std::uint64_t bottom = (y + 1) * source.height / height;
        for (std::uint64_t x = 0; x < width; ++x) {
            const std::uint64_t left = x * source.width / width;
            const std::uint64_t right = (x + 1) * source.width / width;
            std::array<std::uint64_t, 4> sums{};
            for (std::uint64_t row = top; row < bottom; ++row) {
                for (std::uint64_t byte = left * 4; byte < right * 4; ++byte)
                    sums[byte % 4] += source.pixels[row * source.width * 4 + byte];
            }
            const std::uint64_t covered = (bottom - top) * (right - left);
            for (const std::uint64_t sum : sums)
                small.pixels.push_back((sum + covered / 2) / covered);
        }
    }
    return small;
}

} // namespace

Bytes encodePng(const Image& image, const PictureOptions& options) {
    if (!image.consistent())
        throw Error(Fault::Failed, "the picture's size and its bytes disagree. Capture it again.");
    if (image.pixelCount() == 0)
        throw Error(Fault::WrongState, "there is no colour target at that point of the frame. "
                                       "Choose another draw.");
    const Image converted =
        image.format == protocol::PixelFormat::Rgba8 ? Image() : protocol::toRgba8(image);
    const Image& shown = converted.pixels.empty() ? image : converted;
    const double scale = std::min(static_cast<double>(options.maxWidth) / image.width,
                                  static_cast<double>(options.maxHeight) / image.height);
    if (scale >= 1)
        return toPng(shown, options.keepAlpha);
    const auto scaled = [&](std::uint32_t size) { return std::max(1L, std::lround(size * scale)); };
    return toPng(shrink(shown, scaled(image.width), scaled(image.height)), options.keepAlpha);
}

} // namespace stillframe::server
