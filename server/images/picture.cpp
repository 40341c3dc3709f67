#include "server/images/picture.h"

#include "server/support/error.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <libdeflate.h>
#include <memory>

namespace stillframe::server {
namespace {

using protocol::Bytes;
using protocol::ByteView;
using protocol::Image;

constexpr std::size_t largestChunk = 1 << 30;

void addBigEndian(Bytes& out, std::uint32_t number) {
    for (int shift = 24; shift >= 0; shift -= 8)
        out.push_back(number >> shift);
}

void addChunk(Bytes& out, std::string_view type, ByteView data) {
    addBigEndian(out, data.size());
    const std::size_t start = out.size();
    out.insert(out.end(), type.begin(), type.end());
    out.insert(out.end(), data.begin(), data.end());
    addBigEndian(out, libdeflate_crc32(0, &out[start], out.size() - start));
}

// Each row is stored as its difference from the one above, PNG's filter 2.
template <std::size_t channels>
Bytes filteredRows(const Image& image) {
    Bytes rows((1 + image.width * channels) * image.height);
    const std::size_t rowBytes = image.width * std::size_t{4};
    const Bytes black(rowBytes);
    std::uint8_t* out = rows.data();
    const std::uint8_t* above = black.data();
    for (std::size_t y = 0; y < image.height; ++y) {
        const std::uint8_t* row = &image.pixels[y * rowBytes];
        *out++ = 2;
        for (std::size_t at = 0; at < rowBytes; at += 4) {
#pragma GCC unroll 4
            for (std::size_t channel = 0; channel < channels; ++channel)
                *out++ = row[at + channel] - above[at + channel];
        }
        above = row;
    }
    return rows;
}

// Of an image with eight bits a channel. A user waits for one at each step, and libpng is tied to
// zlib, which takes several times as long as libdeflate.
Bytes toPng(const Image& image, const PictureOptions& options) {
    const bool keepAlpha = options.keepAlpha;
    const Bytes rows = keepAlpha ? filteredRows<4>(image) : filteredRows<3>(image);
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(options.packed ? 1 : 0), libdeflate_free_compressor);
    if (!compressor)
        throw std::bad_alloc();
    const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), rows.size());
    const auto packed = std::make_unique_for_overwrite<std::uint8_t[]>(room);
    const std::size_t size =
        libdeflate_zlib_compress(compressor.get(), rows.data(), rows.size(), packed.get(), room);

    Bytes header;
    addBigEndian(header, image.width);
    addBigEndian(header, image.height);
    header.insert(header.end(), {8, std::uint8_t(keepAlpha ? 6 : 2), 0, 0, 0});
    Bytes png{0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    png.reserve(size + 128);
    addChunk(png, "IHDR", header);
    for (std::size_t at = 0; at < size; at += largestChunk)
        addChunk(png, "IDAT", {&packed[at], std::min(size - at, largestChunk)});
    addChunk(png, "IEND", {});
    return png;
}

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
        return toPng(shown, options);
    const auto scaled = [&](std::uint32_t size) { return std::max(1L, std::lround(size * scale)); };
    return toPng(shrink(shown, scaled(image.width), scaled(image.height)), options);
}

} // namespace stillframe::server
