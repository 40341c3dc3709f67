// The replay at one moment, as the core sees it.
#pragma once

#include "player/view.h"
#include "wrappers/d3d/backend/debug/variant_runs.h"
#include "wrappers/d3d/backend/inspect/image_reader.h"

namespace stillframe::d3d {

class ReplayView : public player::View {
public:
    // It brings the replay there.
    ReplayView(Replayer& replayer, const player::Moment& moment, VariantRuns& runs);

    std::size_t ask(const player::Variant& variant) override;

    std::vector<player::ResourceId> resources(player::ResourceKind kind, bool all) override;
    player::ResourceKind kindOf(player::ResourceId resource) override;
    protocol::Resource describe(player::ResourceId resource) override;
    player::ImageShape shapeOf(player::ResourceId image) override;
    std::string whyUnknown(player::ResourceId resource) override;
    player::ImageContents read(const player::Subresource& image, protocol::ImageAspect aspect,
                               player::Reading how) override;
    bool read(player::ResourceId buffer, std::uint64_t offset,
              std::span<std::uint8_t> into) override;
    void write(const player::Subresource& image, protocol::ImageAspect aspect,
               const player::ImageContents& from) override;
    void write(player::ResourceId buffer, std::uint64_t offset, ByteView from) override;
    protocol::PixelValue pixel(const player::Subresource& image, player::Point at) override;
    std::optional<player::Destination> destination() override;

    std::vector<player::NamedImage> namedImages() override;
    player::Attachments attachments() override;
    player::Target target(const player::TargetChoice& choice) override;
    protocol::PixelValue pixel(const player::TargetChoice& choice, player::Point at) override;

    player::Standing standing() override;
    protocol::Pipeline pipeline() override;
    std::vector<player::Binding> uses() override;
    std::vector<player::ResourceId> storedImages() override;
    bool writesDepthOrStencil() override;
    player::Fill fill(const player::TargetChoice& choice) override;
    player::FragmentRules fragmentRules(const player::TargetChoice& choice) override;
    player::Rasterizing rasterizing() override;
    void vertexInput(player::MeshBuilder& into) override;
    player::OutputMesh vertexOutput(bool onlyPositions) override;
    bool accepts(const protocol::Experiment& change) override;

private:
    // Each goes back to the moment, which a variant may have left.
    Replayer& replay();
    ImageReader& images();

    Replayer& m_replayer;
    Objects& m_objects;
    player::Moment m_moment;
    std::uint32_t m_draw;
    VariantRuns& m_runs;
    ImageReader m_images;
};

} // namespace stillframe::d3d
