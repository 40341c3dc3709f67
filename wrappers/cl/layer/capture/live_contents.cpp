#include "wrappers/cl/layer/capture/live_contents.h"

#include "protocol/data/image_decoding.h"
#include "wrappers/cl/layer/capture/reading.h"

#include <algorithm>
#include <fmt/core.h>
#include <strings.h>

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

// One layer, as the values that a kernel would read.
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

// Keeps the object alive, whatever the program does meanwhile. SVM has no count, so its freeing
// waits for the lock instead.
class RetainedMemory {
public:
    explicit RetainedMemory(const std::string& name) {
        const std::lock_guard lock(objects.mutex);
        const auto search = [&](const auto& entries) {
            for (const auto& [handle, memory] : entries) {
                if (memory->references > 0 &&
                    ::strcasecmp(memory->name().c_str(), name.c_str()) == 0)
                    m_memory = memory;
            }
        };
        search(objects.memory.entries());
        search(objects.svm);
        if (!m_memory || m_memory->kind == Kind::Pipe)
            throw std::invalid_argument("the program has no buffer or image '" + name +
                                        "' now. LOG/Objects.xml lists those that it has.");
        if (m_memory->kind != Kind::Svm)
            driver.clRetainMemObject(fromWord<cl_mem>(m_memory->handle));
    }
    RetainedMemory(const RetainedMemory&) = delete;
    RetainedMemory& operator=(const RetainedMemory&) = delete;
    ~RetainedMemory() {
        if (m_memory->kind != Kind::Svm)
            driver.clReleaseMemObject(fromWord<cl_mem>(m_memory->handle));
    }

    const Memory& memory() const { return *m_memory; }

private:
    std::lock_guard<std::mutex> m_svmStays{objects.freeingSvm};
    std::shared_ptr<Memory> m_memory;
};

} // namespace

protocol::BufferData readLiveBytes(const protocol::GetBufferData& request) {
    const RetainedMemory retained(request.resource);
    const Memory& memory = retained.memory();
    protocol::BufferData data{memory.name(), memory.size};
    if (request.offset >= memory.size)
        throw std::invalid_argument(
            fmt::format("{} has {} bytes. Give a lower offset.", data.resource, memory.size));
    if (const std::uint64_t size = std::min(request.size, memory.size - request.offset); size > 0)
        data.bytes = readNow(memory, {request.offset, request.offset + size});
    return data;
}

protocol::Texels readLiveImage(const protocol::GetTexels& request) {
    const RetainedMemory retained(request.resource);
    const Memory& memory = retained.memory();
    if (!memory.image)
        throw std::invalid_argument(request.resource +
                                    " is not an image. Read it with Buffer.xml.");
    const ImageShape& shape = *memory.image;
    const std::uint64_t layer = request.layer.value_or(0);
    if (layer >= shape.depth * shape.layers)
        throw std::invalid_argument(fmt::format("{} has no layer {}. Give a number from 0 to {}.",
                                                request.resource, layer,
                                                shape.depth * shape.layers - 1));
    const std::uint64_t layerBytes = shape.pixelBytes * shape.width * shape.height;
    return {.resource = memory.name(),
            .format = constantName(shape.channelOrder) + ' ' + constantName(shape.channelType),
            .layer = std::uint32_t(layer),
            .width = std::uint32_t(shape.width),
            .height = std::uint32_t(shape.height),
            .image = decodePixels(shape,
                                  readNow(memory, {layer * layerBytes, (layer + 1) * layerBytes}))};
}

} // namespace stillframe::cl
