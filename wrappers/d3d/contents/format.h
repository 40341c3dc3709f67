// The formats of DXGI and Direct3D 9, worked out from their names. Constant; any thread.
#pragma once

#include "protocol/data/inspection_data.h"

namespace stillframe::d3d {

// Of data with no padding. A row of a compressed format is one of blocks.
struct Extent {
    std::uint64_t rowBytes = 0;
    std::uint32_t rows = 1;
    std::uint32_t slices = 1;

    std::uint64_t bytes() const { return rowBytes * rows * slices; }
};

enum class Encoding : std::uint8_t { Unorm, Snorm, Uint, Sint, Float, Typeless };

struct Channel {
    char name; // R, G, B, A, L, D, S, E for a shared exponent, or X
    std::uint32_t shift;
    std::uint32_t bits;
    Encoding encoding;
};

struct Format {
    std::uint32_t value = 0;
    std::string name;
    std::uint32_t blockBytes = 0; // 0 if the layout is not known
    std::uint32_t blockWidth = 1;
    std::uint32_t blockHeight = 1;
    int compression = 0; // the N of BCN
    std::vector<Channel> channels;
    // Direct3D 9 does not know ATI1 and ATI2, and reports a pitch as for a byte to each pixel.
    bool hasFalsePitch = false;

    const Channel* find(char channel) const;
    Extent extent(std::uint32_t width, std::uint32_t height, std::uint32_t depth) const;
};

const Format& dxgiFormat(std::uint32_t value);
const Format& nineFormat(std::uint32_t value);
// Of a buffer.
const Format& byteFormat();

double valueOf(const Channel& channel, const std::uint8_t* texel);

// One slice. Throws if the format cannot be shown.
protocol::Image decodeImage(const Format& format, const std::uint8_t* data, std::uint32_t width,
                            std::uint32_t height, protocol::ImageAspect aspect);

} // namespace stillframe::d3d
