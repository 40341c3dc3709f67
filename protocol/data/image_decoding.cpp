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

// The same for a large picture of 16-bit channels or of floats. False for any other.
bool copyFloats(Image& image, const Format& format, const base::Channel* only,
                const std::uint8_t* data) {
    const std::span all = only != nullptr ? std::span(only, 1) : std::span(format.channels);
    constexpr std::size_t halves = 1 << 16;
    if (image.format != PixelFormat::RgbaFloat || format.compression != 0 ||
        format.blockWidth != 1 || image.pixelCount() < halves ||
        !std::ranges::all_of(all, [&](const base::Channel& one) {
            return one.shift % 8 == 0 && one.encoding == all[0].encoding &&
                   one.bits == all[0].bits &&
                   (one.bits == 16 || (one.bits == 32 && one.encoding == Encoding::Float)) &&
                   (only != nullptr ||
                    std::string_view("RGBA").find(one.name) != std::string_view::npos);
        }))
        return false;
    std::vector<float> table(all[0].bits == 16 ? halves : 0);
    for (std::size_t bits = 0; bits < table.size(); ++bits)
        table[bits] =
            float(base::valueOf({'R', 0, 16, all[0].encoding},
                                std::array{std::uint8_t(bits), std::uint8_t(bits >> 8)}.data()));
    std::array<const base::Channel*, 4> channels{only, only, only};
    for (std::size_t at = 0; at < 4 && only == nullptr; ++at)
        channels.at(at) = format.find("RGBA"[at]);
    std::uint8_t* into = image.pixels.data();
    for (std::size_t left = image.pixelCount(); left > 0; --left, data += format.blockBytes) {
        for (std::size_t at = 0; at < 4; ++at, into += sizeof(float)) {
            float value = at == 3 ? 1 : 0;
            if (std::uint16_t bits = 0; channels[at] != nullptr && !table.empty()) {
                std::memcpy(&bits, data + channels[at]->shift / 8, sizeof bits);
                value = table[bits];
            } else if (channels[at] != nullptr) {
                std::memcpy(&value, data + channels[at]->shift / 8, sizeof value);
            }
            std::memcpy(into, &value, sizeof value);
        }
    }
    return true;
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
    if (copyFloats(image, format, only, data))
        return image;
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
