// libpng is tied to zlib, which takes several times as long as libdeflate.
#include "server/images/png.h"

#include <libdeflate.h>
#include <memory>

namespace stillframe::server {
namespace {

using protocol::Bytes;
using protocol::ByteView;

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
Bytes filteredRows(const protocol::Image& image) {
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

} // namespace

Bytes toPng(const protocol::Image& image, bool keepAlpha) {
    const Bytes rows = keepAlpha ? filteredRows<4>(image) : filteredRows<3>(image);
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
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

} // namespace stillframe::server
