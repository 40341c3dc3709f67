#include "wrappers/vk/backend/view.h"

#include "base/copy_bytes.h"
#include "wrappers/vk/backend/debug/variant_runs.h"
#include "wrappers/vk/backend/inspect/images.h"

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
    Replayer& replayer = m_backend.settledAt(m_moment.position);
    const std::uint32_t samples = m_catalog.image(keyOf(image.resource)).samples;
    const bool each = how != player::Reading::Resolved;
    player::ImageContents contents;
    if (each)
        contents.stored = readStored(replayer, m_catalog, placeOf(image), aspect);
    if (how == player::Reading::ToCompare && !contents.stored.empty())
        return contents;
    for (std::uint32_t sample = 0; sample < (each ? samples : 1); ++sample)
        if (auto picture = readImage(replayer, m_catalog, placeOf(image), aspect,
                                     each ? std::optional(sample) : std::nullopt))
            contents.samples.push_back(std::move(*picture));
    return contents;
}

bool View::startHash(const player::Subresource& image, protocol::ImageAspect aspect,
                     const player::Box& part) try {
    const ImageForm form(m_catalog.image(keyOf(image.resource)));
    const std::optional<Piece> which = pieceOf(form, placeOf(image), aspect, 0);
    if (!which || form.samples != 1)
        return false;
    replay();
    return m_backend.hasher().start(keyOf(image.resource), form, *which, part);
} catch (const Unavailable&) {
    return false;
}

bool View::read(ResourceId buffer, std::uint64_t offset, std::span<std::uint8_t> into) try {
    Replayer& replayer = m_backend.settledAt(m_moment.position);
    replayer.work().read(
        replayer.objects().buffer(keyOf(buffer)), offset, into.size(),
        [&](const Contents& part) { base::copyBytes(part.bytes, &into[part.offset - offset]); });
    return true;
} catch (const Unavailable&) {
    return false;
}

void View::write(const player::Subresource& image, protocol::ImageAspect aspect,
                 const player::ImageContents& from) {
    writeStored(m_backend.changingAt(m_moment.position), m_catalog, placeOf(image), aspect,
                from.stored);
}

void View::write(ResourceId buffer, std::uint64_t offset, ByteView from) {
    Replayer& replayer = m_backend.changingAt(m_moment.position);
    from = from.first(BufferRange::within(m_catalog, keyOf(buffer), offset, from.size()).size);
    for (std::size_t done = 0; done < from.size(); done += stagingBytes)
        replayer.work().write(
            replayer.objects().buffer(keyOf(buffer)), offset + done,
            from.subspan(done, std::min<std::size_t>(stagingBytes, from.size() - done)));
    replayer.work().barrier();
}

void View::addPixel(protocol::PixelValue& value, const ImagePlace& place,
                    protocol::ImageAspect aspect, player::Point at) {
    std::size_t position = m_moment.position;
    // Each cut of a pass resolves its samples, which for the program only its end does.
    if (const auto* ending = passEndingAt(m_file, m_survey, position);
        ending != nullptr && m_moment.draw == 0)
        position = ending->first;
    const std::optional<base::Vector4> texel =
        readTexel(m_backend.settledAt(position), m_catalog, place, aspect, at);
    if (texel && aspect == protocol::ImageAspect::Color)
        value.color.assign(texel->begin(), texel->end());
    else if (texel && aspect == protocol::ImageAspect::Depth)
        value.depth = (*texel)[0];
    else if (texel)
        value.stencil = std::uint32_t((*texel)[0]);
}

protocol::PixelValue View::pixel(const player::Subresource& image, player::Point at) {
    using enum protocol::ImageAspect;
    protocol::PixelValue value;
    for (const protocol::ImageAspect aspect : {Color, Depth, Stencil})
        addPixel(value, placeOf(image), aspect, at);
    return value;
}

Bytes View::bytesOf(const BufferRange& range) {
    if (range.size == 0 || !m_survey.resources.contains(range.buffer))
        return {};
    Bytes bytes(range.size);
    if (const Bytes* whole = m_backend.steadyBytes(range.buffer, m_moment.position))
        std::copy_n(&(*whole)[range.offset], range.size, bytes.begin());
    else if (!read(idOf(range.buffer), range.offset, bytes))
        return {};
    for (const Patch& patch : state().patches)
        if (patch.buffer == range.buffer && patch.offset >= range.offset &&
            patch.offset + patch.bytes.size() <= range.offset + range.size)
            std::ranges::copy(patch.bytes, &bytes[patch.offset - range.offset]);
    return bytes;
}

Replayer& View::replay() {
    m_backend.replayer().runTo(m_moment.position);
    return m_backend.replayer();
}

Prober& View::prober() {
    replay();
    return m_backend.prober();
}

const DrawState& View::state() {
    if (!m_state)
        addLooseDescriptors(m_state.emplace(m_backend.stateOf(m_moment.draw)));
    return *m_state;
}

// Only the replay can tell what a descriptor buffer holds.
void View::addLooseDescriptors(DrawState& state) {
    const std::size_t position = m_survey.draws[draw()].begin;
    const auto sets = m_survey.tables.setsOf.find(position);
    if (draw() == 0 || sets == m_survey.tables.setsOf.end())
        return;
    Replayer& replayer = replay();
    if (m_moment.position == position)
        replayer.prepare();
    for (const auto& [set, table] : sets->second) {
        if (!state.sets.liesInBuffer(set))
            continue;
        for (const auto& [slot, made] : replayer.patches().descriptorsIn(table, position)) {
            Arena arena;
            const auto& plain = m_file.calls()[made].as<args::SfDescriptor>(arena);
            Descriptor one{.type = plain.type,
                           .view = wordOf(plain.view),
                           .sampler = wordOf(plain.sampler),
                           .layout = VK_IMAGE_LAYOUT_MAX_ENUM};
            if (one.view != 0)
                one.image = imageKey(m_catalog.view(one.view).image);
            if (const std::optional<BufferPlace> place = m_survey.tables.placeOf(plain.address))
                one.range =
                    BufferRange::within(m_catalog, place->buffer, place->offset, plain.range);
            state.sets.put(set, slot.first, slot.second, std::move(one));
        }
    }
}

std::size_t View::ask(const player::Variant& variant) {
    return m_runs->ask(*this, variant);
}

player::Subresource subresourceOf(const ImagePlace& place) {
    return {idOf(place.image), int(place.mip), int(place.layer)};
}

ImagePlace placeOf(const player::Subresource& image) {
    return {keyOf(image.resource), std::uint32_t(image.mip), std::uint32_t(image.layer)};
}

} // namespace stillframe::vk
