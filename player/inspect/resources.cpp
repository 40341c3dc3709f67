// The frame's resources: what each one is, and which draws use it.
#include "base/text.h"
#include "player/inspect/questions.h"

#include <fmt/ranges.h>

namespace stillframe::player {
namespace {

using protocol::Resource;

constexpr std::uint64_t slabBytes = 16U << 20;
constexpr std::size_t listedNames = 12;

std::optional<std::uint64_t> digestOfBuffer(View& view, ResourceId buffer, std::uint64_t size) {
    std::uint64_t digest = 0;
    for (std::uint64_t offset = 0; offset < size; offset += slabBytes) {
        base::Bytes slab(std::min(slabBytes, size - offset));
        if (!view.read(buffer, offset, slab))
            return std::nullopt;
        digest = base::hashOf(slab, digest);
    }
    return digest;
}

std::optional<std::uint64_t> digestOfImage(View& view, ResourceId image) {
    std::optional<std::uint64_t> digest = 0;
    for (const ImageLevel& level : view.shapeOf(image).levels)
        for (const int layer : level.layers)
            for (const ImageAspect aspect : level.aspects)
                if (digest)
                    digest = hashOf(
                        view.read({image, level.mip, layer}, aspect, Reading::ToCompare), *digest);
    return digest;
}

void noteUses(ResourceSurvey& all, View& view, DrawId draw, bool withPlaces) {
    for (const Binding& binding : view.uses()) {
        const ResourceId id = binding.resource.value_or(ResourceId());
        if (!all.contains(id))
            all[id] = view.describe(id);
        Resource& resource = all[id];
        for (auto [used, draws] :
             {std::pair{binding.reads, &resource.readBy}, {binding.writes, &resource.writtenBy}})
            if (used && (draws->empty() || draws->back() != numberOf(draw)))
                draws->push_back(numberOf(draw));
        if (withPlaces && std::ranges::count(resource.bindings, binding.place()) == 0)
            resource.bindings.push_back(binding.place());
    }
}

void describeAll(ResourceSurvey& all, View& view, bool again) {
    for (const ResourceKind kind :
         {ResourceKind::Image, ResourceKind::Buffer, ResourceKind::Program}) {
        for (const ResourceId id : view.resources(kind, true)) {
            if (all.contains(id) && !again)
                continue;
            Resource resource = view.describe(id);
            resource.readBy = std::move(all[id].readBy);
            resource.writtenBy = std::move(all[id].writtenBy);
            all[id] = std::move(resource);
        }
    }
}

ResourceSurvey usedByDraw(View& view, DrawId draw) {
    ResourceSurvey all;
    noteUses(all, view, draw, true);
    for (auto& [id, resource] : all) {
        if (resource.leftOut.empty() && view.kindOf(id) == ResourceKind::Image)
            resource.digest = digestOfImage(view, id);
        else if (resource.leftOut.empty() && view.kindOf(id) == ResourceKind::Buffer)
            resource.digest = digestOfBuffer(view, id, resource.bytes);
    }
    return all;
}

ResourceSurvey surveyFrame(Backend& backend) {
    const DrawList& draws = backend.draws();
    std::vector<Moment> moments = draws.beforeEach(0, draws.count());
    moments.push_back(draws.end());
    ResourceSurvey all;
    backend.visit(moments, [&](const Moment& moment, View& view) {
        if (moment.draw % 256 == 0)
            reportProgress("Following the draws", moment.draw, draws.count());
        if (moment.draw == 0)
            describeAll(all, view, false);
        else
            noteUses(all, view, moment.draw, false);
    });
    return all;
}

// Runs of one sort, with a long one by its ends.
std::string listOf(Backend& backend, const std::vector<ResourceId>& ids) {
    std::map<std::uint32_t, std::vector<std::string>> sorts;
    for (const ResourceId id : ids)
        sorts[id.kind].push_back(backend.nameOf(id));
    std::vector<std::string> parts;
    parts.reserve(sorts.size());
    for (const auto& [kind, names] : sorts)
        parts.push_back(names.size() > listedNames
                            ? fmt::format("{} from {} to {}", names.size(), names[0], names.back())
                            : fmt::to_string(fmt::join(names, ", ")));
    return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, "; "));
}

} // namespace

ResourceId findResource(Backend& backend, View& view, const std::string& name, ResourceKind kind) {
    const std::string wanted = base::lowerCase(name);
    for (const bool all : {false, true})
        for (const ResourceId id : view.resources(kind, all))
            if (backend.nameOf(id) == wanted)
                return id;
    throw BadRequest(fmt::format(
        "there is no {} '{}' at that draw. There are: {}. FD/Resources.xml describes them.",
        kind == ResourceKind::Buffer ? "buffer" : "image", name,
        listOf(backend, view.resources(kind, true))));
}

std::optional<std::uint64_t> hashOf(const ImageContents& contents, std::uint64_t before) {
    if (!contents.stored.empty())
        return base::hashOf(contents.stored, before);
    for (const protocol::Image& sample : contents.samples)
        before = base::hashOf(sample.pixels, before + sample.width);
    return contents.samples.empty() ? std::nullopt : std::optional(before);
}

std::vector<Resource> listResources(Backend& backend, const protocol::GetResources& request,
                                    ResourceSurvey& survey) {
    const Moment moment = backend.draws().before(request.draw);
    if (!request.onlyUsed && survey.empty())
        survey = surveyFrame(backend);
    ResourceSurvey all = backend.at(moment, [&](View& view) {
        if (request.onlyUsed)
            return usedByDraw(view, request.draw);
        ResourceSurvey now = survey;
        describeAll(now, view, true);
        return now;
    });
    std::vector<Resource> list;
    list.reserve(all.size());
    for (auto& [id, resource] : all)
        list.push_back(std::move(resource));
    return list;
}

protocol::BufferData readBufferData(Backend& backend, const protocol::GetBufferData& request) {
    return backend.at(backend.draws().after(request.draw), [&](View& view) {
        const ResourceId id = findResource(backend, view, request.resource, ResourceKind::Buffer);
        if (const std::string why = view.whyUnknown(id); !why.empty())
            throw BadRequest(why);
        protocol::BufferData data{backend.nameOf(id), view.describe(id).bytes};
        if (request.offset != 0 && request.offset >= data.size)
            throw BadRequest(fmt::format("{} has no byte {}. Give an offset from 0 to {}.",
                                         data.resource, request.offset,
                                         std::max<std::uint64_t>(data.size, 1) - 1));
        data.bytes.resize(std::min(request.size, data.size - request.offset));
        if (!view.read(id, request.offset, data.bytes))
            throw std::runtime_error(
                fmt::format("the driver would not give the contents of {}. Try another driver.",
                            data.resource));
        return data;
    });
}

} // namespace stillframe::player
