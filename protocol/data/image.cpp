#include "protocol/data/image.h"

#include <algorithm>
#include <utility>

namespace stillframe::protocol {
namespace {

// In this form, NaN gives 0, and the compiler can do many at once.
std::uint8_t shown(float value) {
    const float positive = value > 0 ? value : 0;
    return (static_cast<int>((positive < 1 ? positive : 1) * 510) + 1) / 2;
}
std::uint8_t shown(std::int32_t value) {
    return std::clamp(value, 0, 255);
}
std::uint8_t shown(std::uint32_t value) {
    return std::min(value, 255U);
}

template <class T>
Image shownAs(const Image& image) {
    Image small{image.width, image.height, PixelFormat::Rgba8, Bytes(image.pixelCount() * 4)};
    const std::uint8_t* from = image.pixels.data();
    for (std::uint8_t& channel : small.pixels) {
        T value{};
        std::memcpy(&value, std::exchange(from, from + sizeof value), sizeof value);
        channel = shown(value);
    }
    return small;
}

bool sameShape(const Image& a, const Image& b) {
    return a.width == b.width && a.height == b.height && a.format == b.format;
}

bool samePixel(const Image& a, const Image& b, std::size_t index) {
    const std::size_t size = bytesPerPixel(a.format);
    return std::memcmp(&a.pixels[index * size], &b.pixels[index * size], size) == 0;
}

} // namespace

bool Image::consistent() const {
    const std::size_t size = bytesPerPixel(format);
    return format <= PixelFormat::RgbaUint && pixels.size() % size == 0 &&
           pixels.size() / size == std::uint64_t{width} * height;
}

Image toRgba8(const Image& image) {
    if (image.format == PixelFormat::Rgba8)
        return image;
    return image.format == PixelFormat::RgbaInt    ? shownAs<std::int32_t>(image)
           : image.format == PixelFormat::RgbaUint ? shownAs<std::uint32_t>(image)
                                                   : shownAs<float>(image);
}

std::uint64_t countDifferingPixels(const Image& expected, const Image& actual) {
    if (!sameShape(expected, actual))
        return std::max(expected.pixelCount(), actual.pixelCount());
    if (expected.pixels == actual.pixels)
        return 0;
    std::uint64_t count = 0;
    for (std::size_t index = 0; index < expected.pixelCount(); ++index)
        count += samePixel(expected, actual, index) ? 0 : 1;
    return count;
}

Image markDifferingPixels(const Image& expected, const Image& actual) {
    Image marked = toRgba8(expected);
    const bool comparable = sameShape(expected, actual);
    for (std::size_t index = 0; index < marked.pixelCount(); ++index) {
        std::uint8_t* pixel = &marked.pixels[index * 4];
        const bool same = comparable && samePixel(expected, actual, index);
        const std::uint8_t grey = (pixel[0] + pixel[1] + pixel[2]) / 9;
        pixel[0] = same ? grey : 255;
        pixel[1] = pixel[2] = same ? grey : 0;
        pixel[3] = 255;
    }
    return marked;
}

} // namespace stillframe::protocol
