// Reads and writes a buffer or an image of any version of Direct3D, and changes no state of its
// device. Used on the thread that may use that device.
#pragma once

#include "wrappers/d3d/calls/call.h"
#include "wrappers/d3d/contents/format.h"

#include <memory>

namespace stillframe::d3d {

// Subresources count through the mips of each layer in turn.
struct Shape {
    std::string kind; // such as Texture2D
    const Format* format = &byteFormat();
    std::uint32_t width = 1; // of a buffer, its size
    std::uint32_t height = 1;
    std::uint32_t depth = 1;
    std::uint32_t layers = 1;
    std::uint32_t mips = 1;
    std::uint32_t samples = 1;
    bool drawnTo = false; // a draw or a dispatch may write it

    bool isBuffer() const { return format == &byteFormat(); }
    std::uint32_t subresources() const { return layers * mips; }
    std::uint32_t atMip(std::uint32_t size, std::uint32_t subresource) const {
        return std::max(size >> subresource % mips, 1U);
    }
    // A view, if there is one, says what the bits of a typeless format mean.
    const Format& seenAs(const Format* view) const {
        const bool fits = view != nullptr && format->typeless &&
                          view->blockBytes == format->blockBytes &&
                          view->blockWidth == format->blockWidth;
        return fits ? *view : *format;
    }
    Extent extent(std::uint32_t subresource) const {
        return format->extent(atMip(width, subresource), atMip(height, subresource),
                              atMip(depth, subresource));
    }
    std::uint64_t bytes() const {
        std::uint64_t all = 0;
        for (std::uint32_t at = 0; at < subresources(); ++at)
            all += extent(at).bytes() * samples;
        return all;
    }
};

// Memory that holds a subresource.
struct Mapped {
    std::uint8_t* data = nullptr;
    std::size_t rowPitch = 0;
    std::size_t slicePitch = 0;

    Mapped tight(const Extent& extent) const {
        return {data, std::size_t(extent.rowBytes), std::size_t(extent.rowBytes * extent.rows)};
    }

    // Hands out the rows that hold bytes `begin` to `end` of the unpadded contents.
    void forEachPiece(const Extent& extent, std::uint64_t begin, std::uint64_t end,
                      const std::function<void(std::uint8_t*, std::size_t offset,
                                               std::size_t size)>& visit) const;
    Bytes gather(const Extent& extent, std::uint64_t begin, std::uint64_t end) const;
    void fill(const Extent& extent, std::uint64_t begin, ByteView bytes) const;
};

using Visitor = std::function<void(const Mapped&)>;

class Resource {
public:
    virtual ~Resource() = default;

    const Shape& shape() const { return m_shape; }

    // Each returns false if Direct3D has no way to do it. Samples are read resolved.
    virtual bool read(std::uint32_t subresource, const Visitor& visit) = 0;
    virtual bool replace(std::uint32_t subresource, ByteView contents) = 0;
    // The visitor may write bytes `begin` to `end`.
    virtual bool map(std::uint32_t subresource, WriteMode mode, std::uint32_t begin,
                     std::uint32_t end, const Visitor& visit) = 0;

    std::optional<Bytes> contents(std::uint32_t subresource);
    // With `view`, a typeless format is read as that one. Throws, saying why, if it cannot be read.
    protocol::Image image(std::uint32_t subresource, std::uint32_t slice = 0,
                          protocol::ImageAspect aspect = protocol::ImageAspect::Color,
                          const Format* view = nullptr);

protected:
    Shape m_shape;
};

// Null if the object is no resource. The result keeps a reference.
std::unique_ptr<Resource> openResource(IUnknown* object);
std::unique_ptr<Resource> openResource9(IUnknown* object);
// Also for Direct3D 10, whose objects have the interfaces of 11 too.
std::unique_ptr<Resource> openResource11(IUnknown* object);

} // namespace stillframe::d3d
