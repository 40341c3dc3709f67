#include "wrappers/d3d/contents/resource.h"

namespace stillframe::d3d {

void Mapped::forEachPiece(
    const Extent& extent, std::uint64_t begin, std::uint64_t end,
    const std::function<void(std::uint8_t*, std::size_t, std::size_t)>& visit) const {
    while (begin < end) {
        const std::uint64_t row = begin / extent.rowBytes;
        const std::uint64_t size = std::min(end, (row + 1) * extent.rowBytes) - begin;
        visit(data + row / extent.rows * slicePitch + row % extent.rows * rowPitch +
                  begin % extent.rowBytes,
              std::size_t(begin), std::size_t(size));
        begin += size;
    }
}

void Mapped::fill(const Extent& extent, std::uint64_t begin, ByteView bytes) const {
    forEachPiece(extent, begin, begin + bytes.size(),
                 [&](std::uint8_t* piece, std::size_t offset, std::size_t size) {
                     std::memcpy(piece, &bytes[offset - begin], size);
                 });
}

Bytes Mapped::gather(const Extent& extent, std::uint64_t begin, std::uint64_t end) const {
    Bytes bytes;
    bytes.reserve(std::size_t(end - begin));
    forEachPiece(extent, begin, end, [&](std::uint8_t* piece, std::size_t, std::size_t size) {
        appendBytes(bytes, piece, size);
    });
    return bytes;
}

std::optional<Bytes> Resource::contents(std::uint32_t subresource) {
    const Extent extent = m_shape.extent(subresource);
    std::optional<Bytes> bytes;
    read(subresource, [&](const Mapped& from) { bytes = from.gather(extent, 0, extent.bytes()); });
    return bytes;
}

protocol::Image Resource::image(std::uint32_t subresource, std::uint32_t slice,
                                protocol::ImageAspect aspect, const Format* view) {
    const std::optional<Bytes> bytes = contents(subresource);
    if (!bytes)
        throw std::runtime_error("Direct3D gives no way to read this " +
                                 std::string(m_shape.samples > 1 ? "multisampled " : "") +
                                 m_shape.kind + " of " + m_shape.format->name);
    const Extent extent = m_shape.extent(subresource);
    return protocol::decodeImage(m_shape.seenAs(view),
                                 bytes->data() + slice * extent.rowBytes * extent.rows,
                                 m_shape.atMip(m_shape.width, subresource),
                                 m_shape.atMip(m_shape.height, subresource), aspect);
}

std::unique_ptr<Resource> openResource(IUnknown* object) {
    std::unique_ptr<Resource> resource = openResource11(object);
    return resource ? std::move(resource) : openResource9(object);
}

} // namespace stillframe::d3d
