// How the numbers of a texel or a vertex lie in memory, in any API, and what they mean. Any thread.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace stillframe::base {

// Of data with no padding. A row of a compressed format is one of blocks.
struct Extent {
    std::uint64_t rowBytes = 0;
    std::uint32_t rows = 1;
    std::uint32_t slices = 1;

    std::uint64_t bytes() const { return rowBytes * rows * slices; }
};

// Fixed has 16 bits after the point.
enum class Encoding : std::uint8_t { Unorm, Snorm, Uint, Sint, Float, Typeless, Fixed };

struct Channel {
    char name; // R, G, B, A, L, D, S, E for a shared exponent, P for a palette's index, or X
    std::uint32_t shift;
    std::uint32_t bits; // only a float may have more than 32
    Encoding encoding;

    bool isInteger() const { return encoding == Encoding::Uint || encoding == Encoding::Sint; }
};

struct Format {
    std::uint32_t value = 0; // the API's
    std::string name;
    std::uint32_t blockBytes = 0; // 0 if the layout is not known
    std::uint32_t blockWidth = 1;
    std::uint32_t blockHeight = 1;
    int compression = 0; // the N of BCN
    std::vector<Channel> channels;
    bool typeless = false; // a view says what its bits mean
    bool signedBlocks = false;

    const Channel* find(char channel) const;
    Extent extent(std::uint32_t width, std::uint32_t height, std::uint32_t depth) const;
    // Whether `decodeTexel` knows it.
    bool decodable() const;
};

// Channels of one encoding, from the lowest bits. Each has the bits of its place, or the last's.
Format packedFormat(std::string_view names, Encoding encoding,
                    std::initializer_list<std::uint32_t> bits);

using Vector4 = std::array<double, 4>;

double valueOf(const Channel& channel, const std::uint8_t* texel);
double encodeSrgb(double linear);
// Filled up with 0, 0, 0, 1. `inBlock` counts through a compressed block, row by row.
Vector4 decodeTexel(const Format& format, const std::uint8_t* block, std::uint32_t inBlock = 0);

} // namespace stillframe::base
