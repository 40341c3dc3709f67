#include "wrappers/d3d/backend/inspect/outputs.h"

#include "player/player_loop.h"
#include "wrappers/d3d/backend/inspect/frame.h"
#include "wrappers/d3d/backend/inspect/pipeline.h"
#include "wrappers/d3d/calls/call_text.h"
#include "wrappers/d3d/system/text.h"

namespace stillframe::d3d {
namespace {

using protocol::ImageAspect;
using protocol::Output;

Resource& resourceOf(Replayer& replayer, const Output& output) {
    for (const auto& [ref, object] : replayer.objects().all())
        if (object.resource && refText(ref) == output.resource)
            return *object.resource;
    throw player::BadRequest("the frame has no " + output.resource + ". Ask again.");
}

std::vector<ImageAspect> aspectsOf(const Format& format) {
    if (format.find('D') == nullptr)
        return {ImageAspect::Color};
    if (format.find('S') == nullptr)
        return {ImageAspect::Depth};
    return {ImageAspect::Depth, ImageAspect::Stencil};
}

} // namespace

std::vector<Output> listOutputs(Replayer& replayer, const protocol::ListOutputs& request) {
    if (request.afresh)
        replayer.invalidate();
    std::vector<Output> all;
    if (request.draw == 0)
        return all;
    replayer.seekBefore(request.draw);
    for (const Binding& one : PipelineReading(replayer, request.draw, Detail::Bindings).bindings) {
        const Object* object = replayer.objects().find(one.resource);
        if (one.access == Access::Read || object == nullptr || !object->resource)
            continue;
        Output output{concat(protocol::stageNames.at(std::size_t(one.stage)).name, " ", one.slot),
                      0, refText(one.resource), true};
        const Shape& shape = object->resource->shape();
        if (shape.isBuffer()) {
            output.size = shape.width;
            all.push_back(output);
            continue;
        }
        // A view may reach any number of them.
        for (std::uint32_t subresource = 0; subresource < shape.subresources(); ++subresource) {
            for (const ImageAspect aspect : aspectsOf(*shape.format)) {
                output.mip = subresource % shape.mips;
                output.layer = subresource / shape.mips;
                output.aspect = aspect;
                all.push_back(output);
                ++output.part;
            }
        }
    }
    return all;
}

protocol::OutputContents readOutput(Replayer& replayer, const protocol::ReadOutput& request) {
    const Output& output = request.output;
    const std::size_t position = replayer.file().positionOf(request.draw);
    replayer.seek(std::array{position, position + 1, replayer.file().frame.size()}.at(
        std::size_t(request.when)));
    Resource& resource = resourceOf(replayer, output);
    const Shape& shape = resource.shape();
    const std::uint32_t subresource = output.layer * shape.mips + output.mip;
    std::optional<Bytes> bytes = resource.contents(subresource);
    if (!bytes)
        return {};
    protocol::OutputContents contents{hashOf(*bytes), {}, true};
    if (request.onlyHash)
        return contents;
    contents.bytes = std::move(*bytes);
    try {
        for (std::uint32_t slice = 0;
             output.aspect && slice < shape.atMip(shape.depth, subresource); ++slice)
            contents.images.push_back(resource.image(subresource, slice, *output.aspect));
    } catch (const std::runtime_error&) {
        contents.images.clear(); // a format that cannot be shown is compared by its bytes
    }
    return contents;
}

void replaceOutput(Replayer& replayer, const protocol::ReplaceOutput& request) {
    replayer.seekBefore(request.draw);
    Resource& resource = resourceOf(replayer, request.output);
    const std::uint32_t subresource =
        request.output.layer * resource.shape().mips + request.output.mip;
    if (request.contents.bytes.size() == resource.shape().extent(subresource).bytes())
        resource.replace(subresource, request.contents.bytes);
}

} // namespace stillframe::d3d
