// Reads resources while they do not change. It keeps the last bytes, since the core asks for a
// volume slice by slice, and for a buffer stretch by stretch.
#pragma once

#include "protocol/data/debugging_data.h"
#include "wrappers/d3d/backend/inspect/images.h"

namespace stillframe::d3d {

class ImageReader {
public:
    explicit ImageReader(Objects& objects) : m_objects(objects) {}

    // Throws BadRequest if there is none.
    Resource& resource(player::ResourceId id) const;
    // Empty if they cannot be read.
    ByteView bytes(player::ResourceId id, std::uint32_t subresource);
    player::ImageContents read(const player::Subresource& image, protocol::ImageAspect aspect,
                               player::Reading how);
    // Adds what that image has at the pixel, as far as it can be read.
    void addPixel(protocol::PixelValue& value, const player::Subresource& image, player::Point at);
    // Over as many bytes of the subresource.
    void write(player::ResourceId id, std::uint32_t subresource, std::uint64_t offset,
               ByteView from);
    void forget() { m_kept.reset(); }

private:
    ByteView sliceOf(const player::Subresource& image);

    Objects& m_objects;
    std::optional<std::pair<player::ResourceId, std::uint32_t>> m_kept;
    Bytes m_bytes;
};

// From the bytes of one slice.
void addTexel(protocol::PixelValue& value, const Format& format, ByteView slice, int width,
              player::Point at);
// Whether its texels can be shown at all.
bool canShow(const Format& format);

} // namespace stillframe::d3d
