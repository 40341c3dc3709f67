#include "protocol/data/image_decoding.h"

#include <algorithm>
#include <cmath>

namespace stillframe::protocol {
namespace {

using base::Encoding;
using base::Format;

PixelFormat pixelFormatOf(const Format& format, const base::Channel* only) {
    if (format.compression != 0 || format.find('E') != nullptr)
        return PixelFormat::RgbaFloat;
    const Encoding encoding = (only != nullptr ? *only : format.channels[0]).encoding;
    if (encoding == Encoding::Uint || encoding == Encoding::Sint)
        return encoding == Encoding::Uint ? PixelFormat::RgbaUint : PixelFormat::RgbaInt;
    const bool bytes = std::ranges::all_of(format.channels, [](const base::Channel& one) {
        return one.bits == 8 &&
               (one.encoding == Encoding::Unorm || one.encoding == Encoding::Typeless);
    });
    return bytes ? PixelFormat::Rgba8 : PixelFormat::RgbaFloat;
}

void store(Image& image, std::size_t pixel, const base::Vector4& color) {
    for (std::size_t at = 0; at < 4; ++at) {
        if (image.format == PixelFormat::Rgba8) {
            image.pixels[pixel * 4 + at] = std::uint8_t(std::lround(color[at] * 255));
            continue;
        }
        const std::uint32_t bits = image.format == PixelFormat::RgbaFloat
                                       ? std::bit_cast<std::uint32_t>(float(color[at]))
                                       : std::uint32_t(std::int64_t(color[at]));
        std::memcpy(&image.pixels[(pixel * 4 + at) * 4], &bits, 4);
    }
}

// The usual picture, without the cost of arithmetic.
void copyBytes(Image& image, const Format& format, const std::uint8_t* data) {
    for (std::size_t at = 0; at < 4; ++at) {
        const base::Channel* channel = format.find("RGBA"[at]);
        channel = channel == nullptr && at < 3 ? format.find('L') : channel;
        for (std::size_t pixel = 0; pixel < image.pixelCount(); ++pixel)
            image.pixels[pixel * 4 + at] =
                channel != nullptr ? data[pixel * format.blockBytes + channel->shift / 8]
                                   : at / 3 * 255;
    }
}

} // namespace

Image decodeImage(const Format& format, const std::uint8_t* data, std::uint32_t width,
                  std::uint32_t height, ImageAspect aspect) {
    if (!format.decodable())
        throw std::runtime_error("Stillframe cannot decode the format " + format.name);
    const base::Channel* only = aspect == ImageAspect::Color
                                    ? nullptr
                                    : format.find(aspect == ImageAspect::Depth ? 'D' : 'S');
    Image image{width, height, pixelFormatOf(format, only)};
    image.pixels.resize(image.pixelCount() * bytesPerPixel(image.format));
    if (image.format == PixelFormat::Rgba8) {
        copyBytes(image, format, data);
        return image;
    }
    const std::size_t pitch = format.extent(width, height, 1).rowBytes;
    for (std::uint32_t y = 0; y < height; ++y) {
        for (std::uint32_t x = 0; x < width; ++x) {
            const std::uint8_t* block =
                data + y / format.blockHeight * pitch + x / format.blockWidth * format.blockBytes;
            const double value = only != nullptr ? valueOf(*only, block) : 0;
            store(image, std::size_t(y) * width + x,
                  only != nullptr ? base::Vector4{value, value, value, 1}
                                  : decodeTexel(format, block, y % 4 * 4 + x % 4));
        }
    }
    return image;
}

} // namespace stillframe::protocol
