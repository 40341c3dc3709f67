// Stored texels to exact values.
#include "wrappers/d3d/contents/format.h"

#include <algorithm>

namespace stillframe::d3d {
namespace {

using protocol::Image;
using protocol::ImageAspect;
using protocol::PixelFormat;
using Color = std::array<double, 4>;

std::uint32_t bitsAt(const std::uint8_t* data, std::uint32_t shift, std::uint32_t bits) {
    std::uint64_t word = 0;
    std::memcpy(&word, data + shift / 8, (shift % 8 + bits + 7) / 8);
    return std::uint32_t(word >> shift % 8 & ((std::uint64_t(1) << bits) - 1));
}

Color plainTexel(const Format& format, const std::uint8_t* texel) {
    Color color{0, 0, 0, 1};
    const Channel* exponent = format.find('E');
    for (const Channel& channel : format.channels) {
        double value = valueOf(channel, texel);
        if (exponent != nullptr)
            value = std::ldexp(value, int(valueOf(*exponent, texel)) - 24);
        if (const std::size_t at = std::string_view("RGBA").find(channel.name); at < 4)
            color[at] = value;
        else if (channel.name == 'L')
            color[0] = color[1] = color[2] = value;
    }
    return color;
}

Color blockColor(const std::uint8_t* block, std::uint32_t texel, bool mayBeClear) {
    const std::uint32_t index = bitsAt(block, 32 + texel * 2, 2);
    const bool four = !mayBeClear || bitsAt(block, 0, 16) > bitsAt(block, 16, 16);
    if (!four && index == 3)
        return {};
    const double share = index < 2 ? index : four ? (index - 1) / 3.0 : 0.5;
    const auto mix = [&](std::uint32_t shift, std::uint32_t bits) {
        return std::lerp(double(bitsAt(block, shift, bits)), bitsAt(block, shift + 16, bits),
                         share) /
               ((1 << bits) - 1);
    };
    return {mix(11, 5), mix(5, 6), mix(0, 5), 1};
}

double blockChannel(const std::uint8_t* block, std::uint32_t texel, bool isSigned) {
    const Encoding encoding = isSigned ? Encoding::Snorm : Encoding::Unorm;
    const double first = valueOf({'R', 0, 8, encoding}, block);
    const double second = valueOf({'R', 8, 8, encoding}, block);
    const std::uint32_t index = bitsAt(block, 16 + texel * 3, 3);
    if (index < 2)
        return index == 0 ? first : second;
    if (first <= second && index >= 6)
        return index == 7 ? 1 : -int(isSigned);
    return std::lerp(first, second, (index - 1) / (first > second ? 7.0 : 5.0));
}

Color compressedTexel(const Format& format, const std::uint8_t* block, std::uint32_t texel) {
    const bool isSigned = format.name.ends_with("SNORM");
    if (format.compression >= 4)
        return {blockChannel(block, texel, isSigned),
                format.compression == 5 ? blockChannel(block + 8, texel, isSigned) : 0, 0, 1};
    if (format.compression == 1)
        return blockColor(block, texel, true);
    Color color = blockColor(block + 8, texel, false);
    color[3] = format.compression == 2 ? bitsAt(block, texel * 4, 4) / 15.0
                                       : blockChannel(block, texel, false);
    return color;
}

PixelFormat pixelFormatOf(const Format& format, const Channel* only) {
    if (format.compression != 0 || format.find('E') != nullptr)
        return PixelFormat::RgbaFloat;
    const Encoding encoding = (only != nullptr ? *only : format.channels[0]).encoding;
    if (encoding == Encoding::Uint || encoding == Encoding::Sint)
        return encoding == Encoding::Uint ? PixelFormat::RgbaUint : PixelFormat::RgbaInt;
    const bool bytes = std::ranges::all_of(format.channels, [](const Channel& one) {
        return one.bits == 8 &&
               (one.encoding == Encoding::Unorm || one.encoding == Encoding::Typeless);
    });
    return bytes ? PixelFormat::Rgba8 : PixelFormat::RgbaFloat;
}

void store(Image& image, std::size_t pixel, const Color& color) {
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
        const Channel* channel = format.find("RGBA"[at]);
        channel = channel == nullptr && at < 3 ? format.find('L') : channel;
        for (std::size_t pixel = 0; pixel < image.pixelCount(); ++pixel)
            image.pixels[pixel * 4 + at] =
                channel != nullptr ? data[pixel * format.blockBytes + channel->shift / 8]
                                   : at / 3 * 255;
    }
}

} // namespace

double valueOf(const Channel& channel, const std::uint8_t* texel) {
    const std::uint32_t bits = bitsAt(texel, channel.shift, channel.bits);
    const std::int32_t withSign = std::int32_t(bits << (32 - channel.bits)) >> (32 - channel.bits);
    const double most = double((std::uint64_t(1) << channel.bits) - 1);
    switch (channel.encoding) {
    case Encoding::Snorm:
        return std::max(withSign / std::floor(most / 2), -1.0);
    case Encoding::Uint:
        return bits;
    case Encoding::Sint:
        return withSign;
    case Encoding::Float:
        return channel.bits == 32
                   ? std::bit_cast<float>(bits)
                   : protocol::smallFloat(bits, channel.bits == 16 ? 10 : int(channel.bits) - 5);
    case Encoding::Typeless:
        return channel.bits == 32 ? std::bit_cast<float>(bits) : bits / most;
    default:
        return bits / most;
    }
}

Image decodeImage(const Format& format, const std::uint8_t* data, std::uint32_t width,
                  std::uint32_t height, ImageAspect aspect) {
    if (format.compression > 5 || (format.compression == 0 && format.channels.empty()) ||
        format.blockBytes == 0 || format.find('P') != nullptr)
        throw std::runtime_error("Stillframe cannot decode the format " + format.name);
    const Channel* only = aspect == ImageAspect::Color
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
                  only != nullptr           ? Color{value, value, value, 1}
                  : format.compression != 0 ? compressedTexel(format, block, y % 4 * 4 + x % 4)
                                            : plainTexel(format, block));
        }
    }
    return image;
}

} // namespace stillframe::d3d
