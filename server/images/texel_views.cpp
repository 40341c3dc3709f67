#include "server/images/texel_views.h"

#include "server/support/error.h"

#include <algorithm>
#include <array>
#include <memory>
#include <tinyexr.h>

namespace stillframe::server {
namespace {

using protocol::channelValue;
using protocol::Image;

// Where the value lies in the range, from 0 to 1.
double fraction(double value, ValueRange range) {
    if (range.highest == range.lowest)
        return value > range.lowest || (value == range.lowest && value != 0) ? 1 : 0;
    const double part = (value - range.lowest) / (range.highest - range.lowest);
    return std::isnan(part) ? 0 : std::clamp(part, 0.0, 1.0);
}

} // namespace

std::optional<ValueRange> finiteRange(const Image& image,
                                      const std::vector<std::size_t>& channels) {
    ValueRange range{INFINITY, -INFINITY};
    for (std::size_t pixel = 0; pixel < image.pixelCount(); ++pixel)
        for (const std::size_t channel : channels)
            if (const double value = channelValue(image, pixel, channel); std::isfinite(value))
                range = {std::min(range.lowest, value), std::max(range.highest, value)};
    return range.lowest <= range.highest ? std::optional(range) : std::nullopt;
}

Image mapChannels(const Image& image, const std::vector<std::size_t>& channels, ValueRange range,
                  bool flip) {
    Image shown{image.width, image.height, protocol::PixelFormat::Rgba8,
                protocol::Bytes(image.pixelCount() * 4)};
    for (std::size_t pixel = 0; pixel < image.pixelCount(); ++pixel) {
        const std::size_t row = pixel / image.width;
        const std::size_t shownRow = flip ? image.height - 1 - row : row;
        std::uint8_t* into = &shown.pixels[(shownRow * image.width + pixel % image.width) * 4];
        into[3] = 255;
        for (const std::size_t channel : channels) {
            const std::uint8_t level =
                std::lround(fraction(channelValue(image, pixel, channel), range) * 255);
            if (channels.size() == 1)
                std::fill_n(into, 3, level);
            else
                into[channel] = level;
        }
    }
    return shown;
}

Histogram histogramOf(const Image& image, std::size_t channel, ValueRange range,
                      std::size_t binCount) {
    Histogram histogram{std::vector<std::uint64_t>(binCount)};
    const double width = range.highest - range.lowest;
    double sum = 0;
    for (std::size_t pixel = 0; pixel < image.pixelCount(); ++pixel) {
        const double value = channelValue(image, pixel, channel);
        if (!std::isfinite(value)) {
            ++(std::isnan(value) ? histogram.nans : histogram.infinities);
            continue;
        }
        sum += value;
        if (value < range.lowest || value > range.highest)
            continue;
        const double place = width == 0 ? 0 : (value - range.lowest) / width * double(binCount);
        ++histogram.bins[std::min(static_cast<std::size_t>(place), binCount - 1)];
    }
    histogram.mean = sum / double(image.pixelCount() - histogram.nans - histogram.infinities);
    return histogram;
}

std::string encodeExr(const protocol::Texels& texels) {
    const Image& image = texels.image;
    // For colour, depth and stencil. The format wants the channels in the order of their names.
    constexpr std::array channelsOfAspect{"ABGR", "Z", "Y"};
    const std::string_view names = channelsOfAspect.at(std::size_t(texels.aspect));
    const bool whole = image.format == protocol::PixelFormat::RgbaUint;
    std::vector<EXRChannelInfo> channels(names.size());
    std::vector<int> types(names.size(), whole ? TINYEXR_PIXELTYPE_UINT : TINYEXR_PIXELTYPE_FLOAT);
    std::vector<std::vector<std::uint32_t>> planes(names.size());
    std::vector<unsigned char*> pointers;
    for (std::size_t plane = 0; plane < names.size(); ++plane) {
        channels[plane].name[0] = names[plane];
        for (std::size_t pixel = 0; pixel < image.pixelCount(); ++pixel) {
            const double value = channelValue(image, pixel, names.size() - 1 - plane);
            planes[plane].push_back(whole ? static_cast<std::uint32_t>(value)
                                          : std::bit_cast<std::uint32_t>(float(value)));
        }
        pointers.push_back(reinterpret_cast<unsigned char*>(planes[plane].data()));
    }
    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = int(names.size());
    header.channels = channels.data();
    header.pixel_types = header.requested_pixel_types = types.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    EXRImage exr;
    InitEXRImage(&exr);
    exr.num_channels = header.num_channels;
    exr.images = pointers.data();
    exr.width = int(image.width);
    exr.height = int(image.height);

    unsigned char* memory = nullptr;
    const char* message = nullptr;
    const std::size_t size = SaveEXRImageToMemory(&exr, &header, &memory, &message);
    const std::unique_ptr<unsigned char, void (*)(void*)> file(memory, std::free);
    const std::unique_ptr<const char, void (*)(const char*)> reason(message, FreeEXRErrorMessage);
    if (size == 0)
        throw Error(Fault::Failed, "cannot make an EXR: {}. Ask for a smaller mip.",
                    reason ? reason.get() : "no reason is given");
    return {file.get(), file.get() + size};
}

} // namespace stillframe::server
