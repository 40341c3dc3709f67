// A picture with exact values, and the comparison that the fidelity check rests on. Any thread.
#pragma once

#include "protocol/data/wire.h"

namespace stillframe::protocol {

// Stored in captures: never renumber.
enum class PixelFormat : std::uint8_t { Rgba8 = 0, RgbaFloat = 1, RgbaInt = 2, RgbaUint = 3 };

constexpr std::size_t bytesPerPixel(PixelFormat format) {
    return format == PixelFormat::Rgba8 ? 4 : 16;
}

// Rows run from the top, with no padding.
struct Image {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    PixelFormat format = PixelFormat::Rgba8;
    Bytes pixels;

    std::size_t pixelCount() const { return std::size_t{width} * height; }
    // False for an image from outside whose size and bytes disagree.
    bool consistent() const;

    static auto fields(auto& self) {
        return std::tie(self.width, self.height, self.format, self.pixels);
    }
};

// Eight bits a channel for showing: floats are clamped to 0..1, integers to 0..255.
Image toRgba8(const Image& image);

// Pixels whose values are not the same; all of the larger image if size or format differ.
std::uint64_t countDifferingPixels(const Image& expected, const Image& actual);

// `expected` dimmed to grey, with the differing pixels in red.
Image markDifferingPixels(const Image& expected, const Image& actual);

} // namespace stillframe::protocol
