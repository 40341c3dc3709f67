#include "wrappers/d3d/backend/inspect/resources.h"

#include "wrappers/d3d/backend/inspect/frame.h"
#include "wrappers/d3d/backend/inspect/pipeline.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/state/digests.h"
#include "wrappers/d3d/system/text.h"

namespace stillframe::d3d {
namespace {

using ResourceList = std::map<Ref, protocol::Resource>;

protocol::Resource describeResource(Ref ref, const Object& object) {
    protocol::Resource entry{refText(ref), "Shader", object.label};
    if (!object.resource) {
        entry.bytes = codeOf(object).size();
        return entry;
    }
    const Shape& shape = object.resource->shape();
    entry.kind = shape.kind;
    for (std::uint32_t at = 0; at < shape.subresources(); ++at)
        entry.bytes += shape.extent(at).bytes() * shape.samples;
    if (!shape.isBuffer())
        std::tie(entry.format, entry.width, entry.height, entry.layers, entry.mips, entry.samples) =
            std::tuple(shape.format->name, shape.width, shape.height, shape.layers * shape.depth,
                       shape.mips, shape.samples);
    return entry;
}

ResourceList surveyFrame(Replayer& replayer) {
    ResourceList all;
    for (const auto& [ref, object] : replayer.objects().all())
        if (object.resource || classOf(ref) == ObjectClass::Shader)
            all[ref] = describeResource(ref, object);
    const auto note = [](std::vector<std::uint32_t>& draws, std::uint32_t draw) {
        if (draws.empty() || draws.back() != draw)
            draws.push_back(draw);
    };
    for (std::uint32_t draw = 1; draw <= replayer.file().drawCount(); ++draw) {
        replayer.seekBefore(draw);
        for (const Binding& one : PipelineReading(replayer, draw, Detail::Bindings).bindings) {
            if (one.access != Access::Write)
                note(all[one.resource].readBy, draw);
            if (one.access != Access::Read)
                note(all[one.resource].writtenBy, draw);
        }
    }
    return all;
}

Ref findResource(Replayer& replayer, const std::string& id, bool buffer) {
    for (const auto& [ref, object] : replayer.objects().all())
        if (object.resource && object.resource->shape().isBuffer() == buffer &&
            refText(ref) == lowerCase(id))
            return ref;
    throw player::BadRequest(concat("the frame has no ", buffer ? "buffer" : "image", " '", id,
                                    "'. Give an id from FD/Resources.xml."));
}

RenderTarget findImage(Replayer& replayer, const protocol::GetTexels& request) {
    const std::string name = lowerCase(request.resource);
    if (name.find(':') != std::string::npos)
        return {replayer.objects().find(findResource(replayer, name, false))->pointer};
    const RenderTargets targets = replayer.targetsOf(request.draw);
    if (name == "depth" || name == "stencil")
        return targets.depth;
    for (std::size_t slot = 0; slot < targets.colors.size(); ++slot)
        if (targets.colors[slot].resource && (name == "color" || name == concat("color", slot)))
            return targets.colors[slot];
    return {};
}

void checkBelow(std::uint64_t number, std::uint32_t count, const std::string& id,
                const char* what) {
    if (number >= count)
        throw player::BadRequest(concat(id, " has no ", what, " ", number,
                                        ". Give a number from 0 to ", count - 1, "."));
}

protocol::Image cropped(const protocol::Image& image, const protocol::Region& region) {
    protocol::Image part{std::min(region.width, image.width - region.x),
                         std::min(region.height, image.height - region.y), image.format};
    const std::size_t size = bytesPerPixel(image.format);
    for (std::size_t y = region.y; y < region.y + part.height; ++y)
        appendBytes(part.pixels, &image.pixels[(y * image.width + region.x) * size],
                    part.width * size);
    return part;
}

// Empty if the image lacks it.
std::optional<protocol::ImageAspect> aspectOf(const Format& format,
                                              const protocol::GetTexels& request) {
    using enum protocol::ImageAspect;
    const bool depth = format.find('D') != nullptr;
    const auto aspect = request.aspect.value_or(lowerCase(request.resource) == "stencil" ? Stencil
                                                : depth                                  ? Depth
                                                                                         : Color);
    const bool has = aspect == Stencil ? format.find('S') != nullptr : (aspect == Depth) == depth;
    return has ? std::optional(aspect) : std::nullopt;
}

} // namespace

std::vector<protocol::Resource> listResources(Replayer& replayer,
                                              const protocol::GetResources& request) {
    static const ResourceList surveyed = surveyFrame(replayer);
    ResourceList all = surveyed;
    if (request.onlyUsed) {
        replayer.seekBefore(request.draw);
        for (const Binding& one :
             PipelineReading(replayer, request.draw, Detail::Bindings).bindings)
            all[one.resource].bindings.push_back(
                concat(protocol::stageNames.at(std::size_t(one.stage)).name, " ", one.slot));
    }
    std::vector<protocol::Resource> list;
    for (auto& [ref, entry] : all) {
        if (request.onlyUsed && entry.bindings.empty())
            continue;
        const Object& object = *replayer.objects().find(ref);
        if (request.onlyUsed)
            entry.digest = object.resource
                               ? std::optional<std::uint64_t>(digestOfBytes(*object.resource))
                               : hashOf(codeOf(object));
        list.push_back(std::move(entry));
    }
    return list;
}

protocol::Texels readTexels(Replayer& replayer, const protocol::GetTexels& request) {
    replayer.seekAfter(request.draw);
    const RenderTarget target = findImage(replayer, request);
    const std::unique_ptr<Resource> resource = openResource(target.resource);
    const auto aspect = resource && !resource->shape().isBuffer()
                            ? aspectOf(*resource->shape().format, request)
                            : std::nullopt;
    if (!aspect && request.optional)
        return {};
    if (!aspect)
        throw player::BadRequest(concat("at draw ", request.draw, " there is no image '",
                                        request.resource, "' with that aspect. Give color, depth, ",
                                        "stencil, or an id from FD/Resources.xml."));
    const Shape& shape = resource->shape();
    const std::string id = refText(replayer.objects().refOf(target.resource));
    if (request.face && shape.kind != "TextureCube")
        throw player::BadRequest(id + " is no cube map. Leave out the face.");
    const std::uint32_t mip = request.mip.value_or(target.subresource % shape.mips);
    const std::uint64_t layer =
        request.face ? request.layer.value_or(0) * 6ULL + *request.face
                     : request.layer.value_or(target.subresource / shape.mips + target.slice);
    checkBelow(mip, shape.mips, id, "mip");
    checkBelow(layer, shape.layers * shape.atMip(shape.depth, mip), id, "layer");
    checkBelow(request.sample.value_or(0), shape.samples, id, "sample");
    protocol::Texels texels{id,
                            shape.format->name,
                            *aspect,
                            mip,
                            std::uint32_t(layer),
                            shape.samples,
                            shape.samples == 1 ? std::optional(0U) : std::nullopt,
                            shape.atMip(shape.width, mip),
                            shape.atMip(shape.height, mip)};
    if (!request.under.empty() &&
        (request.region.x >= texels.width || request.region.y >= texels.height))
        return texels;
    checkBelow(request.region.x, texels.width, id, "column");
    checkBelow(request.region.y, texels.height, id, "row");
    if (request.sample && shape.samples > 1)
        throw player::BadRequest(
            "single samples of Direct3D cannot be read. Leave out the sample.");
    const bool solid = shape.depth > 1;
    try {
        texels.image = cropped(resource->image((solid ? 0 : texels.layer) * shape.mips + mip,
                                               solid ? texels.layer : 0, *aspect, target.format),
                               request.region);
    } catch (const std::runtime_error& error) {
        texels.unreadable =
            concat(id, " cannot be shown: ", error.what(), ". Choose another image.");
        if (!request.optional)
            throw player::BadRequest(texels.unreadable);
    }
    return texels;
}

protocol::BufferData readBufferData(Replayer& replayer, const protocol::GetBufferData& request) {
    replayer.seekAfter(request.draw);
    const Ref ref = findResource(replayer, request.resource, true);
    const std::optional<Bytes> bytes = replayer.objects().find(ref)->resource->contents(0);
    if (!bytes)
        throw std::runtime_error(refText(ref) +
                                 " cannot be read. Free some memory, and ask again.");
    if (request.offset != 0)
        checkBelow(request.offset, std::uint32_t(bytes->size()), refText(ref), "byte");
    const ByteView part = ByteView(*bytes).subspan(
        request.offset, std::min<std::uint64_t>(request.size, bytes->size() - request.offset));
    return {refText(ref), bytes->size(), {part.begin(), part.end()}};
}

} // namespace stillframe::d3d
