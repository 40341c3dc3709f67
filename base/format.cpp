#include "base/format.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace stillframe::base {
namespace {

// A float with five bits of exponent: a half, or a channel of R11G11B10.
double smallFloat(std::uint32_t bits, int mantissaBits) {
    const std::uint32_t one = 1U << mantissaBits;
    const std::uint32_t mantissa = bits % one;
    const int exponent = int(bits / one % 32);
    double size =
        std::ldexp(exponent == 0 ? mantissa * 2 : one + mantissa, exponent - 15 - mantissaBits);
    if (exponent == 31)
        size = mantissa == 0 ? INFINITY : NAN;
    return bits / one / 32 % 2 != 0 ? -size : size;
}

std::uint32_t bitsAt(const std::uint8_t* data, std::uint32_t shift, std::uint32_t bits) {
    std::uint64_t word = 0;
    std::memcpy(&word, data + shift / 8, (shift % 8 + bits + 7) / 8);
    return std::uint32_t(word >> shift % 8 & ((std::uint64_t(1) << bits) - 1));
}

Vector4 plainTexel(const Format& format, const std::uint8_t* texel) {
    Vector4 color{0, 0, 0, 1};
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

Vector4 blockColor(const std::uint8_t* block, std::uint32_t texel, bool mayBeClear) {
    const std::uint32_t index = bitsAt(block, 32 + texel * 2, 2);
    const bool four = !mayBeClear || bitsAt(block, 0, 16) > bitsAt(block, 16, 16);
    if (!four && index == 3)
        return {};
    const double share = std::array{0.0, 1.0, four ? 1 / 3.0 : 0.5, 2 / 3.0}.at(index);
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

Vector4 compressedTexel(const Format& format, const std::uint8_t* block, std::uint32_t texel) {
    const bool isSigned = format.signedBlocks;
    if (format.compression >= 4)
        return {blockChannel(block, texel, isSigned),
                format.compression == 5 ? blockChannel(block + 8, texel, isSigned) : 0, 0, 1};
    if (format.compression == 1)
        return blockColor(block, texel, true);
    Vector4 color = blockColor(block + 8, texel, false);
    color[3] = format.compression == 2 ? bitsAt(block, texel * 4, 4) / 15.0
                                       : blockChannel(block, texel, false);
    return color;
}

} // namespace

const Channel* Format::find(char channel) const {
    const auto found = std::ranges::find(channels, channel, &Channel::name);
    return found != channels.end() ? &*found : nullptr;
}

Extent Format::extent(std::uint32_t width, std::uint32_t height, std::uint32_t depth) const {
    return {(std::uint64_t(width) + blockWidth - 1) / blockWidth * blockBytes,
            std::uint32_t((std::uint64_t(height) + blockHeight - 1) / blockHeight), depth};
}

bool Format::decodable() const {
    return blockBytes != 0 && find('P') == nullptr &&
           (compression != 0 ? compression <= 5 : !channels.empty());
}

Format packedFormat(std::string_view names, Encoding encoding,
                    std::initializer_list<std::uint32_t> bits) {
    Format format;
    std::uint32_t shift = 0;
    for (const char name : names) {
        const std::uint32_t size = bits.begin()[std::min(format.channels.size(), bits.size() - 1)];
        format.channels.push_back({name, shift, size, encoding});
        shift += size;
    }
    format.blockBytes = (shift + 7) / 8;
    return format;
}

double valueOf(const Channel& channel, const std::uint8_t* texel) {
    if (double wide = 0; channel.bits == 64) {
        std::memcpy(&wide, texel + channel.shift / 8, sizeof wide);
        return wide;
    }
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
                   : smallFloat(bits, channel.bits == 16 ? 10 : int(channel.bits) - 5);
    case Encoding::Fixed:
        return withSign / 65536.0;
    case Encoding::Typeless:
        return channel.bits == 32 ? std::bit_cast<float>(bits) : bits / most;
    default:
        return bits / most;
    }
}

double encodeSrgb(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

Vector4 decodeTexel(const Format& format, const std::uint8_t* block, std::uint32_t inBlock) {
    return format.compression != 0 ? compressedTexel(format, block, inBlock)
                                   : plainTexel(format, block);
}

} // namespace stillframe::base
