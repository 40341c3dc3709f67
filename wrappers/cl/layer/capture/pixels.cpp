#include "wrappers/cl/layer/capture/pixels.h"

#include "protocol/data/image_decoding.h"
#include "wrappers/cl/layer/hooks/functions.h"

#include <algorithm>

namespace stillframe::cl {
namespace {

using enum base::Encoding;

struct ChannelType {
    cl_channel_type type;
    std::uint32_t bits;
    base::Encoding encoding;
};

constexpr ChannelType channelTypes[] = {
    {CL_UNORM_INT8, 8, Unorm},   {CL_UNORM_INT16, 16, Unorm},   {CL_SNORM_INT8, 8, Snorm},
    {CL_SNORM_INT16, 16, Snorm}, {CL_HALF_FLOAT, 16, Float},    {CL_FLOAT, 32, Float},
    {CL_SIGNED_INT8, 8, Sint},   {CL_SIGNED_INT16, 16, Sint},   {CL_SIGNED_INT32, 32, Sint},
    {CL_UNSIGNED_INT8, 8, Uint}, {CL_UNSIGNED_INT16, 16, Uint}, {CL_UNSIGNED_INT32, 32, Uint}};

struct ChannelOrder {
    cl_channel_order order;
    std::string_view names;
};

// sRGB stays as stored.
constexpr ChannelOrder channelOrders[] = {
    {CL_R, "R"},        {CL_Rx, "R"},      {CL_DEPTH, "R"},   {CL_A, "A"},
    {CL_RG, "RG"},      {CL_RGx, "RG"},    {CL_RA, "RA"},     {CL_RGBA, "RGBA"},
    {CL_BGRA, "BGRA"},  {CL_ARGB, "ARGB"}, {CL_ABGR, "ABGR"}, {CL_sRGBA, "RGBA"},
    {CL_sBGRA, "BGRA"}, {CL_sRGB, "RGB"},  {CL_sRGBx, "RGB"}, {CL_INTENSITY, "L"},
    {CL_LUMINANCE, "L"}};

} // namespace

protocol::Image decodePixels(const ImageShape& shape, protocol::ByteView bytes) {
    const auto* type = std::ranges::find(channelTypes, shape.channelType, &ChannelType::type);
    const auto* order = std::ranges::find(channelOrders, shape.channelOrder, &ChannelOrder::order);
    if (type == std::end(channelTypes) || order == std::end(channelOrders))
        throw std::invalid_argument("images of " + constantName(shape.channelOrder) + " and " +
                                    constantName(shape.channelType) +
                                    " cannot be decoded. Read the bytes with Buffer.xml.");
    base::Format format = base::packedFormat(order->names, type->encoding, {type->bits});
    format.blockBytes = std::uint32_t(shape.pixelBytes);
    if (shape.channelOrder == CL_INTENSITY)
        format.channels.push_back({'A', 0, type->bits, type->encoding});
    return decodeImage(format, bytes.data(), std::uint32_t(shape.width),
                       std::uint32_t(shape.height), protocol::ImageAspect::Color);
}

} // namespace stillframe::cl
