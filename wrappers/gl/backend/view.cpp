#include "wrappers/gl/backend/view.h"

#include "wrappers/gl/backend/debug/experiment_check.h"
#include "wrappers/gl/backend/debug/fragment_state.h"
#include "wrappers/gl/backend/debug/pixel_reading.h"
#include "wrappers/gl/backend/debug/transfers.h"
#include "wrappers/gl/backend/inspect/image_reading.h"
#include "wrappers/gl/backend/inspect/mesh.h"
#include "wrappers/gl/backend/inspect/missing.h"
#include "wrappers/gl/backend/inspect/resources.h"

namespace stillframe::gl {

using player::ImageAspect;
using player::ResourceId;

Replayer& View::exactly() {
    m_leftList = false;
    m_replayer.seek(m_position);
    return m_replayer;
}

// Leaving a list invalidates the replay, but the resources stay true, so once is enough.
Replayer& View::outsideLists() {
    if (m_leftList && m_replayer.position() == m_position && !m_replayer.inList())
        return m_replayer;
    m_leftList = exactly().inList();
    leaveList(m_replayer);
    return m_replayer;
}

Replayer& View::toWrite() {
    m_backend.fragmentRuns().forget();
    m_replayer.checkOnce();
    return outsideLists();
}

std::size_t View::ask(const player::Variant& variant) {
    m_leftList = false;
    return m_batch.add(variant);
}

std::vector<ResourceId> View::resources(player::ResourceKind kind, bool all) {
    if (all)
        outsideLists().makeAllObjects();
    return existingResources(outsideLists(), kind);
}

player::ResourceKind View::kindOf(ResourceId resource) {
    return gl::kindOf(NameClass(resource.kind));
}

protocol::Resource View::describe(ResourceId resource) {
    return describeResource(outsideLists(), keyOf(resource));
}

player::ImageShape View::shapeOf(ResourceId image) {
    const ScopedOwner owner(outsideLists(), keyOf(image));
    const ImageObject object = describeImageObject(m_replayer, keyOf(image), owner.name());
    player::ImageShape shape{{}, object.isCube(), object.target == GL_TEXTURE_BUFFER};
    for (const MipLevel& level : object.levels) {
        const Size size = level.format.size;
        shape.levels.push_back({level.number,
                                {size.width, size.height},
                                std::max(level.format.samples, 1),
                                level.formatName,
                                level.layers});
        for (const Aspect aspect : level.aspects)
            shape.levels.back().aspects.push_back(ImageAspect(aspect));
    }
    return shape;
}

std::string View::whyUnknown(ResourceId resource) {
    return whyUnknownAfter(outsideLists(), keyOf(resource), m_draw);
}

player::ImageContents View::read(const Subresource& image, ImageAspect aspect,
                                 player::Reading how) {
    const ScopedOwner owner(outsideLists(), keyOf(image.resource));
    const ImageObject object = describeImageObject(m_replayer, keyOf(image.resource), owner.name());
    const MipLevel* level = object.find(image.mip);
    if (level == nullptr || !std::ranges::binary_search(level->layers, image.layer))
        return {};
    return {readSamples(m_replayer, object, *level, image.layer, Aspect(aspect),
                        how == player::Reading::Resolved)};
}

bool View::startHash(const Subresource& image, ImageAspect aspect, const Box& part) {
    const ScopedOwner owner(outsideLists(), keyOf(image.resource));
    return m_backend.hasher().start(
        describeImageObject(m_replayer, keyOf(image.resource), owner.name()), image, Aspect(aspect),
        part);
}

bool View::read(ResourceId buffer, std::uint64_t offset, std::span<std::uint8_t> into) {
    player::reportActivity("reading a buffer");
    const ScopedOwner owner(outsideLists(), keyOf(buffer));
    return readBuffer(m_replayer.device().features(), owner.name(), GLint64(offset), into);
}

void View::write(const Subresource& image, ImageAspect aspect, const player::ImageContents& from) {
    const ScopedOwner owner(toWrite(), keyOf(image.resource));
    writeSamples(m_replayer, describeImageObject(m_replayer, keyOf(image.resource), owner.name()),
                 image.mip, image.layer, Aspect(aspect), from.samples);
}

// The player makes every buffer's storage dynamic.
void View::write(ResourceId buffer, std::uint64_t offset, ByteView from) {
    const ScopedOwner owner(toWrite(), keyOf(buffer));
    const ScopedBuffer bound(GL_ARRAY_BUFFER, owner.name());
    glBufferSubData(GL_ARRAY_BUFFER, GLint64(offset), std::ssize(from), from.data());
    clearErrors();
}

std::optional<Subresource> View::seenThrough(const Subresource& image, ResourceId other) {
    if (image.resource == other || NameClass(image.resource.kind) != NameClass::Texture ||
        NameClass(other.kind) != NameClass::Texture)
        return player::View::seenThrough(image, other);
    return seenThroughView(exactly(), image, other);
}

protocol::PixelValue View::pixel(const Subresource& image, Point at) {
    return readPixel(outsideLists(), image, at);
}

std::optional<player::Destination> View::destination() {
    if (exactly().inList())
        return std::nullopt;
    return destinationOf(m_replayer, m_replayer.file().calls()[m_position].arguments());
}

std::vector<Binding> View::targetBindings() {
    std::vector<Binding> targets;
    addTargetBindings(targets, m_replayer,
                      m_draw == 0 ? std::nullopt : std::optional(m_replayer.file().callOf(m_draw)));
    return targets;
}

std::vector<player::NamedImage> View::namedImages() {
    outsideLists();
    std::vector<player::NamedImage> images;
    for (const Binding& target : targetBindings()) {
        const player::Binding plain = target.plain();
        images.push_back(
            {target.slot,
             {plain.resource.value_or(ResourceId()), target.part.level, target.layer.value_or(0)},
             plain.aspect == ImageAspect::Color ? std::nullopt : plain.aspect});
    }
    return images;
}

player::Attachments View::attachments() {
    exactly();
    return attachmentsOf(m_replayer, framebufferOf(m_replayer, m_draw));
}

player::Target View::target(const TargetChoice& choice) {
    return targetOf(exactly(), m_draw, choice).plain();
}

protocol::PixelValue View::pixel(const TargetChoice& choice, Point at) {
    const DrawTarget target = targetOf(exactly(), m_draw, choice);
    return readPixel(m_replayer, target, at);
}

player::Standing View::standing() {
    if (m_draw != 0 && (m_replayer.file().callOf(m_draw).error() != GL_NO_ERROR ||
                        m_replayer.experiments().switchesOff(m_draw)))
        return player::Standing::Skipped;
    if (!exactly().executor().conditionPasses())
        return player::Standing::HeldBack;
    return m_replayer.inList() ? player::Standing::Opaque : player::Standing::Runs;
}

protocol::Pipeline View::pipeline() {
    m_leftList = false;
    return m_backend.pipelines().read(m_draw);
}

std::vector<player::Binding> View::uses() {
    return usesOf(outsideLists(), m_draw);
}

std::vector<ResourceId> View::storedImages() {
    std::vector<ResourceId> stored;
    if (!mayUse(exactly(), "image"))
        return stored;
    for (const Binding& one : bindingsOf(m_replayer, m_replayer.file().callOf(m_draw), false))
        if (one.writes && one.resource && one.resource->nameClass == NameClass::Texture)
            stored.push_back(idOf(*one.resource));
    return stored;
}

bool View::writesDepthOrStencil() {
    return exactly().file().callOf(m_draw).command().action == Action::CallList ||
           std::ranges::any_of(targetBindings(), [](const Binding& one) {
               return one.writes && one.part.aspect != Aspect::Color;
           });
}

Box View::reach() {
    return reachOf(exactly(), m_draw);
}

player::Fill View::fill(const TargetChoice& choice) {
    return fillOf(exactly(), m_draw, choice);
}

player::FragmentRules View::fragmentRules(const TargetChoice& choice) {
    const DrawTarget target = targetOf(exactly(), m_draw, choice);
    return readFragmentRules(m_replayer, m_draw, target);
}

player::Rasterizing View::rasterizing() {
    return readRasterizing(exactly());
}

void View::vertexInput(player::MeshBuilder& into) {
    readMeshInput(m_replayer, prepareMesh(exactly(), m_draw), into);
}

player::OutputMesh View::vertexOutput(bool onlyPositions) {
    return readMeshOutput(m_replayer, prepareMesh(exactly(), m_draw), onlyPositions);
}

bool View::accepts(const protocol::Experiment& change) {
    m_replayer.checkOnce();
    return acceptsChange(exactly().device().features(), change);
}

} // namespace stillframe::gl
