// An OpenGL replay at one moment. It goes there only when it is asked something, and again if an
// answer has disturbed it. The player's thread.
#pragma once

#include "wrappers/gl/backend/backend.h"
#include "wrappers/gl/backend/debug/variant_batch.h"
#include "wrappers/gl/backend/inspect/bindings.h"

namespace stillframe::gl {

class View : public player::View {
public:
    using ResourceId = player::ResourceId;
    using TargetChoice = player::TargetChoice;

    View(Backend& backend, VariantBatch& batch, const player::Moment& moment)
        : m_backend(backend), m_replayer(backend.replayer()), m_batch(batch),
          m_position(moment.position), m_draw(moment.draw) {}

    std::size_t ask(const player::Variant& variant) override;

    std::vector<ResourceId> resources(player::ResourceKind kind, bool all) override;
    player::ResourceKind kindOf(ResourceId resource) override;
    protocol::Resource describe(ResourceId resource) override;
    player::ImageShape shapeOf(ResourceId image) override;
    std::string whyUnknown(ResourceId resource) override;
    player::ImageContents read(const Subresource& image, player::ImageAspect aspect,
                               player::Reading how) override;
    bool startHash(const Subresource& image, player::ImageAspect aspect, const Box& part) override;
    bool read(ResourceId buffer, std::uint64_t offset, std::span<std::uint8_t> into) override;
    void write(const Subresource& image, player::ImageAspect aspect,
               const player::ImageContents& from) override;
    void write(ResourceId buffer, std::uint64_t offset, ByteView from) override;
    std::optional<Subresource> seenThrough(const Subresource& image, ResourceId other) override;
    protocol::PixelValue pixel(const Subresource& image, Point at) override;
    std::optional<player::Destination> destination() override;

    std::vector<player::NamedImage> namedImages() override;
    player::Attachments attachments() override;
    player::Target target(const TargetChoice& choice) override;
    protocol::PixelValue pixel(const TargetChoice& choice, Point at) override;

    player::Standing standing() override;
    protocol::Pipeline pipeline() override;
    std::vector<player::Binding> uses() override;
    std::vector<ResourceId> storedImages() override;
    bool writesDepthOrStencil() override;
    Box reach() override;
    player::Fill fill(const TargetChoice& choice) override;
    player::FragmentRules fragmentRules(const TargetChoice& choice) override;
    player::Rasterizing rasterizing() override;
    void vertexInput(player::MeshBuilder& into) override;
    player::OutputMesh vertexOutput(bool onlyPositions) override;
    bool accepts(const protocol::Experiment& change) override;

private:
    // To the moment, with all state as the frame left it.
    Replayer& exactly();
    // The same, but with no display list open, which would take in our own calls.
    Replayer& outsideLists();
    Replayer& toWrite();
    std::vector<Binding> targetBindings();

    Backend& m_backend;
    Replayer& m_replayer;
    VariantBatch& m_batch;
    std::size_t m_position;
    std::uint32_t m_draw;
    bool m_leftList = false;
};

} // namespace stillframe::gl
