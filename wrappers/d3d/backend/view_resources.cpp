// The resources' side of a view.
#include "wrappers/d3d/backend/inspect/areas.h"

#include "base/copy_bytes.h"
#include "wrappers/d3d/backend/shaders/shader_code.h"
#include "wrappers/d3d/backend/view.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/system/text.h"

namespace stillframe::d3d {

using player::ResourceId;
using player::ResourceKind;

std::vector<ResourceId> ReplayView::resources(ResourceKind kind, bool /*all*/) {
    std::vector<ResourceId> ids;
    for (const auto& [ref, object] : m_objects.all())
        if ((object.resource || classOf(ref) == ObjectClass::Shader) && kindOf(idOf(ref)) == kind)
            ids.push_back(idOf(ref));
    std::ranges::sort(ids);
    return ids;
}

ResourceKind ReplayView::kindOf(ResourceId resource) {
    const Object* object = m_objects.find(refOf(resource));
    if (object == nullptr || !object->resource)
        return ResourceKind::Program;
    return object->resource->shape().isBuffer() ? ResourceKind::Buffer : ResourceKind::Image;
}

protocol::Resource ReplayView::describe(ResourceId resource) {
    const Ref ref = refOf(resource);
    const Object& object = m_objects.all().at(ref);
    protocol::Resource entry{refText(ref), "Shader", object.label};
    if (classOf(ref) == ObjectClass::Shader) {
        entry.bytes = codeOf(object).size();
        entry.digest = base::hashOf(codeOf(object));
        return entry;
    }
    const Shape& shape = m_images.resource(resource).shape();
    entry.kind = shape.kind;
    entry.bytes = shape.bytes();
    if (!shape.isBuffer())
        std::tie(entry.format, entry.width, entry.height, entry.layers, entry.mips, entry.samples) =
            std::tuple(shape.format->name, shape.width, shape.height, shape.layers * shape.depth,
                       shape.mips, shape.samples);
    return entry;
}

player::ImageShape ReplayView::shapeOf(ResourceId image) {
    return levelsOf(m_images.resource(image).shape());
}

std::string ReplayView::whyUnknown(ResourceId resource) {
    const Shape& shape = m_images.resource(resource).shape();
    if (shape.isBuffer() || canShow(*shape.format))
        return {};
    return concat(refText(refOf(resource)),
                  " cannot be shown: Stillframe cannot decode the format ", shape.format->name,
                  ". Choose another image.");
}

player::ImageContents ReplayView::read(const player::Subresource& image,
                                       protocol::ImageAspect aspect, player::Reading how) {
    return images().read(image, aspect, how);
}

bool ReplayView::read(ResourceId buffer, std::uint64_t offset, std::span<std::uint8_t> into) {
    const ByteView all = images().bytes(buffer, 0);
    if (offset + into.size() > all.size())
        return false;
    base::copyBytes(all.subspan(offset, into.size()), into.data());
    return true;
}

void ReplayView::write(const player::Subresource& image, protocol::ImageAspect /*aspect*/,
                       const player::ImageContents& from) {
    const Shape& shape = m_images.resource(image.resource).shape();
    const ImagePlace place = placeOf(shape, image);
    const Extent extent = shape.extent(place.subresource);
    if (from.stored.size() == extent.rowBytes * extent.rows)
        images().write(image.resource, place.subresource, place.slice * from.stored.size(),
                       from.stored);
}

void ReplayView::write(ResourceId buffer, std::uint64_t offset, ByteView from) {
    images().write(buffer, 0, offset, from);
}

protocol::PixelValue ReplayView::pixel(const player::Subresource& image, player::Point at) {
    protocol::PixelValue value;
    images().addPixel(value, image, at);
    return value;
}

std::optional<player::Destination> ReplayView::destination() {
    const Call& call = m_replayer.file().frame.at(m_moment.position);
    return isTransfer(call) ? destinationOf(m_objects, call) : std::nullopt;
}

} // namespace stillframe::d3d
