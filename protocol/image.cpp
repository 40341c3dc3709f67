#include "protocol/image.h"

#include <algorithm>
#include <cmath>

namespace stillframe::protocol {
namespace {

template <class T>
T channelAt(const Image& image, std::size_t index) {
    T value{};
    std::memcpy(&value, &image.pixels[index * sizeof(T)], sizeof(T));
    return value;
}

std::uint8_t shownChannel(const Image& image, std::size_t index) {
    if (image.format == PixelFormat::RgbaInt)
        return std::clamp(channelAt<std::int32_t>(image, index), 0, 255);
    if (image.format == PixelFormat::RgbaUint)
        return std::min(channelAt<std::uint32_t>(image, index), 255U);
    const auto value = channelAt<float>(image, index);
    return std::isnan(value) ? 0 : std::lround(std::clamp(value, 0.0F, 1.0F) * 255);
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
    Image shown{image.width, image.height, PixelFormat::Rgba8, Bytes(image.pixelCount() * 4)};
    for (std::size_t index = 0; index < shown.pixels.size(); ++index)
        shown.pixels[index] = shownChannel(image, index);
    return shown;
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
