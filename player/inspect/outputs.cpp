#include "player/inspect/questions.h"

namespace stillframe::player {
namespace {

using protocol::Output;

void addImages(std::vector<Output>& all, Output output, const ImageShape& shape,
               const Binding& binding) {
    for (const ImageLevel& level : shape.levels) {
        for (const int layer : level.layers) {
            for (const ImageAspect aspect : level.aspects) {
                // A binding's layer means nothing for an image that has only one.
                if (binding.mip.value_or(level.mip) != level.mip ||
                    (level.layers.size() > 1 && binding.layer.value_or(layer) != layer) ||
                    binding.aspect.value_or(aspect) != aspect)
                    continue;
                output.mip = level.mip;
                output.layer = layer;
                output.aspect = aspect;
                all.push_back(output);
                ++output.part;
            }
        }
    }
}

using Bound = std::map<std::string, Binding>;

Bound boundOutputs(View& view) {
    Bound bound;
    // The parts of one draw may differ in what they write.
    for (const Binding& binding : view.uses())
        if (binding.writes || binding.role == Binding::Role::DepthOrStencil)
            bound.try_emplace(binding.place(), binding).first->second.writes |= binding.writes;
    return bound;
}

std::vector<Output> outputsOf(Backend& backend, View& view, const Bound& bound) {
    std::vector<Output> all;
    for (const auto& [place, binding] : bound) {
        const ResourceId id = binding.resource.value_or(ResourceId());
        const Output output{place, 0, backend.nameOf(id), binding.writes};
        if (view.kindOf(id) == ResourceKind::Image) {
            addImages(all, output, view.shapeOf(id), binding);
            continue;
        }
        const std::uint64_t size = view.describe(id).bytes;
        addStretches(all, output, binding.offset,
                     std::min(size, binding.offset + binding.size.value_or(size)));
    }
    return all;
}

Subresource placeOf(Backend& backend, View& view, const Output& output) {
    return {findResource(backend, view, output.resource,
                         output.aspect ? ResourceKind::Image : ResourceKind::Buffer),
            int(output.mip), int(output.layer)};
}

ImageContents contentsOf(View& view, const Subresource& place, const Output& output, Reading how) {
    if (output.aspect)
        return view.read(place, *output.aspect, how);
    ImageContents stretch{{}, base::Bytes(std::min(output.size, Output::mostBytes))};
    if (!view.read(place.resource, output.offset, stretch.stored))
        stretch.stored.clear();
    return stretch;
}

} // namespace

std::vector<Output> listOutputs(Backend& backend, const protocol::ListOutputs& request) {
    if (request.afresh)
        backend.invalidate();
    if (request.afresh || request.draw == 0)
        return {};
    return backend.at(backend.draws().before(request.draw),
                      [&](View& view) { return outputsOf(backend, view, boundOutputs(view)); });
}

protocol::OutputContents readOutput(Backend& backend, const protocol::ReadOutput& request) try {
    const DrawList& draws = backend.draws();
    const Output& output = request.output;
    const std::array moments{draws.before(request.draw), draws.after(request.draw),
                             Moment{draws.frames[draws.frameOf(request.draw)].end}};
    ImageContents read = backend.at(moments.at(std::size_t(request.when)), [&](View& view) {
        return contentsOf(view, placeOf(backend, view, output), output,
                          request.onlyHash ? Reading::ToCompare : Reading::EachSample);
    });
    protocol::OutputContents contents{hashOf(read)};
    if (!request.onlyHash) {
        contents.images = std::move(read.samples);
        contents.bytes = std::move(read.stored);
    }
    return contents;
} catch (const BadRequest&) {
    return {}; // the object is gone, or has no name by which to reach it
}

std::vector<std::uint64_t> hashOutputs(Backend& backend, const protocol::HashOutputs& request) {
    const DrawList& draws = backend.draws();
    Bound bound;
    std::vector<std::pair<Subresource, Output>> written;
    std::vector<std::uint64_t> hashes;
    std::vector<std::size_t> started; // the place in `hashes` that each belongs to
    backend.takeHashes();             // of a run that failed
    for (DrawId draw = request.draw; hashes.size() < request.most; ++draw) {
        Box reach;
        const bool goesOn = backend.at(draws.before(draw), [&](View& view) {
            reach = draws[draw].kind == DrawKind::Geometry ? view.reach() : Box();
            if (draw != request.draw)
                return boundOutputs(view) == bound;
            bound = boundOutputs(view);
            for (const Output& output : outputsOf(backend, view, bound))
                if (output.written)
                    written.emplace_back(
                        Subresource{bound.at(output.binding).resource.value_or(ResourceId()),
                                    int(output.mip), int(output.layer)},
                        output);
            return true;
        });
        if (!goesOn)
            break;
        hashes.push_back(backend.at(draws.after(draw), [&](View& view) {
            std::uint64_t hash = 0;
            for (const auto& [place, output] : written) {
                const bool isTarget = bound.at(output.binding).stage == protocol::StageId::OM;
                if (output.aspect &&
                    view.startHash(place, *output.aspect, isTarget ? reach : Box()))
                    started.push_back(hashes.size());
                else
                    hash = hashOf(contentsOf(view, place, output, Reading::ToCompare), hash)
                               .value_or(hash);
            }
            return hash;
        }));
    }
    const std::vector<std::uint64_t> taken = backend.takeHashes();
    for (std::size_t at = 0; at < started.size(); ++at)
        hashes[started[at]] = hashes[started[at]] * 0x100000001B3 + taken.at(at);
    return hashes;
}

protocol::Empty replaceOutput(Backend& backend, const protocol::ReplaceOutput& request) {
    const Output& output = request.output;
    return backend.at(backend.draws().before(request.draw), [&](View& view) {
        const Subresource place = placeOf(backend, view, output);
        if (output.aspect)
            view.write(place, *output.aspect, {request.contents.images, request.contents.bytes});
        else
            view.write(place.resource, output.offset, request.contents.bytes);
        return protocol::Empty();
    });
}

} // namespace stillframe::player
