#include "wrappers/d3d/backend/inspect/image_reader.h"

#include "base/copy_bytes.h"
#include "player/player_loop.h"
#include "wrappers/d3d/backend/inspect/loaded_texels.h"
#include "wrappers/d3d/calls/call_text.h"

namespace stillframe::d3d {
namespace {

using protocol::ImageAspect;

const Format& formatOf(const Shape& shape, const player::Subresource& image) {
    return shape.seenAs(image.viewFormat != 0 ? &dxgiFormat(image.viewFormat) : nullptr);
}

// Direct3D resolves neither depth nor integers.
bool resolves(const Format& format) {
    return format.find('D') == nullptr &&
           std::ranges::none_of(format.channels, &Channel::isInteger);
}

} // namespace

bool canShow(const Format& format) {
    return format.decodable() || format.compression != 0;
}

void addTexel(protocol::PixelValue& value, const Format& format, ByteView slice, int width,
              player::Point at) {
    const std::size_t offset = (std::size_t(at.y) * width + at.x) * format.blockBytes;
    if (!format.decodable() || format.compression != 0 || offset + format.blockBytes > slice.size())
        return;
    if (const Channel* stencil = format.find('S'))
        value.stencil = std::uint32_t(valueOf(*stencil, &slice[offset]));
    if (const Channel* depth = format.find('D')) {
        value.depth = valueOf(*depth, &slice[offset]);
        return;
    }
    const base::Vector4 color = decodeTexel(format, &slice[offset]);
    value.color.assign(color.begin(), color.end());
}

Resource& ImageReader::resource(player::ResourceId id) const {
    const Object* object = m_objects.find(refOf(id));
    if (object == nullptr || !object->resource)
        throw player::BadRequest("the frame has no " + refText(refOf(id)) +
                                 ". Give an id from FD/Resources.xml.");
    return *object->resource;
}

ByteView ImageReader::bytes(player::ResourceId id, std::uint32_t subresource) {
    if (m_kept != std::pair(id, subresource)) {
        player::reportActivity("reading a resource");
        Resource& from = resource(id);
        m_bytes = subresource < from.shape().subresources()
                      ? from.contents(subresource).value_or(Bytes())
                      : Bytes();
        m_kept = {id, subresource};
    }
    return m_bytes;
}

ByteView ImageReader::sliceOf(const player::Subresource& image) {
    const Shape& shape = resource(image.resource).shape();
    const ImagePlace place = placeOf(shape, image);
    const Extent extent = shape.extent(place.subresource);
    const std::size_t size = extent.rowBytes * extent.rows;
    const ByteView all = bytes(image.resource, place.subresource);
    return (place.slice + 1) * size <= all.size() ? all.subspan(place.slice * size, size)
                                                  : ByteView();
}

player::ImageContents ImageReader::read(const player::Subresource& image, ImageAspect aspect,
                                        player::Reading how) {
    const Shape& shape = resource(image.resource).shape();
    const Format& format = formatOf(shape, image);
    const std::uint32_t subresource = placeOf(shape, image).subresource;
    IUnknown* texture = m_objects.find(refOf(image.resource))->pointer;
    if (shape.samples > 1 && (how != player::Reading::Resolved || !resolves(format)))
        if (auto samples = loadSamples(texture, subresource, format, aspect, shape.samples);
            !samples.empty() || !resolves(format))
            return {std::move(samples)};
    const ByteView slice = sliceOf(image);
    player::ImageContents contents{{}, {slice.begin(), slice.end()}};
    if (slice.empty() || how >= player::Reading::ToCompare || !canShow(format))
        return contents;
    const player::Size size = sizeOf(shape, subresource);
    if (format.decodable())
        contents.samples = {
            protocol::decodeImage(format, slice.data(), size.width, size.height, aspect)};
    else
        contents.samples = loadBlocks(texture, format, size, slice);
    return contents;
}

void ImageReader::addPixel(protocol::PixelValue& value, const player::Subresource& image,
                           player::Point at) {
    const Shape& shape = resource(image.resource).shape();
    const Format& format = formatOf(shape, image);
    const std::uint32_t subresource = placeOf(shape, image).subresource;
    const player::Size size = sizeOf(shape, subresource);
    if (!player::Box::of(size).holds(at))
        return;
    if (shape.samples == 1 || resolves(format))
        return addTexel(value, format, sliceOf(image), size.width, at);
    const player::ImageShape all = levelsOf(shape);
    for (const ImageAspect aspect : all.levels[0].aspects) {
        for (const protocol::Image& first : loadSamples(
                 m_objects.find(refOf(image.resource))->pointer, subresource, format, aspect, 1)) {
            const auto channel = [&](std::size_t which) {
                return protocol::channelValue(first, std::size_t(at.y) * size.width + at.x, which);
            };
            if (aspect == ImageAspect::Color)
                value.color = {channel(0), channel(1), channel(2), channel(3)};
            else if (aspect == ImageAspect::Depth)
                value.depth = channel(0);
            else
                value.stencil = std::uint32_t(channel(0));
        }
    }
}

void ImageReader::write(player::ResourceId id, std::uint32_t subresource, std::uint64_t offset,
                        ByteView from) {
    if (from.empty() || offset + from.size() > bytes(id, subresource).size())
        return;
    base::copyBytes(from, m_bytes.data() + offset);
    forget();
    resource(id).replace(subresource, m_bytes);
}

} // namespace stillframe::d3d
