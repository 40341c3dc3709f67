#include "wrappers/vk/backend/view.h"

#include "wrappers/vk/backend/images.h"

namespace stillframe::vk {

using player::ResourceId;
using player::ResourceKind;

std::vector<ResourceId> View::resources(ResourceKind kind, bool /*all*/) {
    std::vector<ResourceId> ids;
    for (const auto& [key, definition] : m_catalog.all())
        if ((m_backend.played().survey().resources.contains(key) ||
             key.kind == VK_OBJECT_TYPE_PIPELINE) &&
            kindOf(idOf(key)) == kind)
            ids.push_back(idOf(key));
    return ids;
}

ResourceKind View::kindOf(ResourceId resource) {
    if (resource.kind == VK_OBJECT_TYPE_IMAGE)
        return ResourceKind::Image;
    return resource.kind == VK_OBJECT_TYPE_BUFFER ? ResourceKind::Buffer : ResourceKind::Program;
}

protocol::Resource View::describe(ResourceId resource) {
    const Key key = keyOf(resource);
    const Definition& definition = m_catalog[key];
    protocol::Resource described{key.name(), "Pipeline", definition.label};
    if (key.kind == VK_OBJECT_TYPE_PIPELINE)
        return described;
    described.leftOut = whyUnknown(resource);
    if (key.kind == VK_OBJECT_TYPE_BUFFER) {
        described.kind = "Buffer";
        described.bytes = definition.size;
        return described;
    }
    const VkImageCreateInfo& info = m_catalog.image(key);
    const ImageForm form(info);
    described.kind = "Image" + std::to_string(info.imageType + 1) + 'D';
    described.format = form.level(0, 0).format.name;
    described.width = form.size.width;
    described.height = form.size.height;
    described.layers = std::max(form.layers, form.size.depth);
    described.mips = form.mips;
    described.samples = form.samples;
    for (std::uint32_t mip = 0; mip < std::min(form.mips, 32U); ++mip)
        for (const std::uint32_t aspect : aspectsOf(form.format))
            described.bytes += form.level(aspect, mip).extent().bytes() * form.layers;
    return described;
}

player::ImageShape View::shapeOf(ResourceId image) {
    try {
        m_backend.replayer().objects().image(keyOf(image)); // which checks its size
    } catch (const Unavailable& error) {
        throw player::BadRequest(std::string(error.what()) + '.');
    }
    return vk::shapeOf(m_catalog.image(keyOf(image)));
}

std::string View::whyUnknown(ResourceId resource) {
    const auto& all = m_backend.played().survey().resources;
    const auto found = all.find(keyOf(resource));
    if (found == all.end())
        return {};
    const Survey::Fate& fate = found->second;
    if (!fate.firstLoad && !fate.changes)
        return keyOf(resource).name() + " is not captured, since nothing in the frame reads or "
                                        "writes it. Capture a frame that does.";
    if (!fate.loadsAtStart() && fate.firstLoad >= m_moment.position)
        return keyOf(resource).name() + " shares its memory, and is captured only from its first "
                                        "use on. Choose a later draw.";
    return m_moment.position < fate.knownFrom ? fate.whyUnknown : "";
}

player::ImageContents View::read(const player::Subresource& image, protocol::ImageAspect aspect,
                                 player::Reading how) {
    const Key key = keyOf(image.resource);
    const std::uint32_t samples = m_catalog.image(key).samples;
    const bool each = how != player::Reading::Resolved;
    player::ImageContents contents;
    for (std::uint32_t sample = 0; sample < (each ? samples : 1); ++sample)
        if (auto picture = readImage(m_backend.settledAt(m_moment.position), m_catalog,
                                     {key, std::uint32_t(image.mip), std::uint32_t(image.layer)},
                                     aspect, each ? std::optional(sample) : std::nullopt))
            contents.samples.push_back(std::move(*picture));
    return contents;
}

bool View::read(ResourceId buffer, std::uint64_t offset, std::span<std::uint8_t> into) try {
    Replayer& replayer = m_backend.settledAt(m_moment.position);
    replayer.work().read(
        replayer.objects().buffer(keyOf(buffer)), offset, into.size(),
        [&](const Contents& part) { std::ranges::copy(part.bytes, &into[part.offset - offset]); });
    return true;
} catch (const Unavailable&) {
    return false;
}

std::vector<player::NamedImage> View::namedImages() {
    std::vector<player::NamedImage> all;
    for (const TargetImage& target : m_backend.shownAt(m_moment.draw))
        all.push_back({target.slot,
                       {idOf(target.place.image), int(target.place.mip), int(target.place.layer)},
                       target.aspect});
    return all;
}

} // namespace stillframe::vk
