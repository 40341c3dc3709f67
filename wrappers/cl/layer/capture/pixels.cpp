#include "wrappers/cl/layer/capture/pixels.h"

#include "protocol/data/inspection_data.h"
#include "wrappers/cl/layer/hooks/functions.h"

#include <algorithm>
#include <map>

namespace stillframe::cl {
namespace {

using protocol::PixelFormat;

struct ChannelType {
    cl_channel_type type;
    std::size_t size;
    PixelFormat format;
    double (*read)(const std::uint8_t*);
};

template <class T>
double whole(const std::uint8_t* bytes) {
    T value{};
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

template <class T>
double fraction(const std::uint8_t* bytes) {
    return std::max(whole<T>(bytes) / std::numeric_limits<T>::max(), -1.0);
}

double halfFloat(const std::uint8_t* bytes) {
    return protocol::smallFloat(static_cast<std::uint32_t>(whole<std::uint16_t>(bytes)), 10);
}

constexpr ChannelType channelTypes[] = {
    {CL_UNORM_INT8, 1, PixelFormat::RgbaFloat, fraction<std::uint8_t>},
    {CL_UNORM_INT16, 2, PixelFormat::RgbaFloat, fraction<std::uint16_t>},
    {CL_SNORM_INT8, 1, PixelFormat::RgbaFloat, fraction<std::int8_t>},
    {CL_SNORM_INT16, 2, PixelFormat::RgbaFloat, fraction<std::int16_t>},
    {CL_HALF_FLOAT, 2, PixelFormat::RgbaFloat, halfFloat},
    {CL_FLOAT, 4, PixelFormat::RgbaFloat, whole<float>},
    {CL_SIGNED_INT8, 1, PixelFormat::RgbaInt, whole<std::int8_t>},
    {CL_SIGNED_INT16, 2, PixelFormat::RgbaInt, whole<std::int16_t>},
    {CL_SIGNED_INT32, 4, PixelFormat::RgbaInt, whole<std::int32_t>},
    {CL_UNSIGNED_INT8, 1, PixelFormat::RgbaUint, whole<std::uint8_t>},
    {CL_UNSIGNED_INT16, 2, PixelFormat::RgbaUint, whole<std::uint16_t>},
    {CL_UNSIGNED_INT32, 4, PixelFormat::RgbaUint, whole<std::uint32_t>}};

// For red, green, blue and alpha: which stored channel gives it, or a dash. sRGB stays as stored.
constexpr std::pair<cl_channel_order, std::string_view> channelOrders[] = {
    {CL_R, "0---"},        {CL_Rx, "0---"},   {CL_DEPTH, "0---"}, {CL_A, "---0"},
    {CL_RG, "01--"},       {CL_RGx, "01--"},  {CL_RA, "0--1"},    {CL_RGBA, "0123"},
    {CL_BGRA, "2103"},     {CL_ARGB, "1230"}, {CL_ABGR, "3210"},  {CL_sRGBA, "0123"},
    {CL_sBGRA, "2103"},    {CL_sRGB, "012-"}, {CL_sRGBx, "012-"}, {CL_INTENSITY, "0000"},
    {CL_LUMINANCE, "000-"}};

std::uint32_t bitsOf(double value, PixelFormat format) {
    return format == PixelFormat::RgbaFloat
               ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
               : static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
}

} // namespace

protocol::Image decodePixels(const ImageShape& shape, protocol::ByteView bytes) {
    const auto* type = std::ranges::find(channelTypes, shape.channelType, &ChannelType::type);
    const auto* order = std::ranges::find_if(
        channelOrders, [&](const auto& one) { return one.first == shape.channelOrder; });
    if (type == std::end(channelTypes) || order == std::end(channelOrders))
        throw std::invalid_argument("images of " + constantName(shape.channelOrder) + " and " +
                                    constantName(shape.channelType) +
                                    " cannot be decoded. Read the bytes with Buffer.xml.");
    protocol::Image image{std::uint32_t(shape.width), std::uint32_t(shape.height), type->format};
    image.pixels.resize(image.pixelCount() * 16);
    for (std::size_t at = 0; at < image.pixelCount() * 4; ++at) {
        const char stored = order->second[at % 4];
        const double value =
            stored == '-'
                ? at % 4 == 3
                : type->read(&bytes[at / 4 * shape.pixelBytes + (stored - '0') * type->size]);
        const std::uint32_t bits = bitsOf(value, type->format);
        std::memcpy(&image.pixels[at * 4], &bits, sizeof bits);
    }
    return image;
}

} // namespace stillframe::cl
