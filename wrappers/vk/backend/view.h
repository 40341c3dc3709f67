// A Vulkan replay at one moment. It runs to there only if it is asked what the capture's calls do
// not say. The player's thread.
#pragma once

#include "wrappers/vk/backend/backend.h"

namespace stillframe::vk {

class VariantRuns;

class View : public player::View {
public:
    View(Backend& backend, const player::Moment& moment, VariantRuns* runs = nullptr)
        : m_backend(backend), m_moment(moment), m_runs(runs) {}

    Backend& backend() { return m_backend; }
    const Catalog& catalog() const { return m_catalog; }
    player::DrawId draw() const { return m_moment.draw; }
    // Both bring the replay to this moment.
    Replayer& replay();
    Prober& prober();
    // With the experiments.
    const DrawState& state();
    // As the draw finds them. Fewer, or none, where the replay lacks the buffer.
    Bytes bytesOf(const BufferRange& range);
    // Its targets; of a dispatch, the images that it may store to.
    const std::vector<TargetImage>& targets();
    // Null if it has none.
    const TargetImage* findTarget(const player::TargetChoice& choice, protocol::ImageAspect aspect);

    // These are in view.cpp.
    std::size_t ask(const player::Variant& variant) override;
    std::vector<player::ResourceId> resources(player::ResourceKind kind, bool all) override;
    player::ResourceKind kindOf(player::ResourceId resource) override;
    protocol::Resource describe(player::ResourceId resource) override;
    player::ImageShape shapeOf(player::ResourceId image) override;
    std::string whyUnknown(player::ResourceId resource) override;
    player::ImageContents read(const player::Subresource& image, protocol::ImageAspect aspect,
                               player::Reading how) override;
    bool startHash(const player::Subresource& image, protocol::ImageAspect aspect,
                   const player::Box& part) override;
    bool read(player::ResourceId buffer, std::uint64_t offset,
              std::span<std::uint8_t> into) override;
    void write(const player::Subresource& image, protocol::ImageAspect aspect,
               const player::ImageContents& from) override;
    void write(player::ResourceId buffer, std::uint64_t offset, ByteView from) override;
    protocol::PixelValue pixel(const player::Subresource& image, player::Point at) override;

    // These are in view_targets.cpp.
    std::optional<player::Destination> destination() override;
    std::vector<player::NamedImage> namedImages() override;
    player::Attachments attachments() override;
    player::Target target(const player::TargetChoice& choice) override;
    protocol::PixelValue pixel(const player::TargetChoice& choice, player::Point at) override;
    player::Standing standing() override;
    std::vector<player::ResourceId> storedImages() override;
    bool writesDepthOrStencil() override;
    player::Fill fill(const player::TargetChoice& choice) override;
    bool accepts(const protocol::Experiment& change) override;

    // These are in inspect/.
    protocol::Pipeline pipeline() override;
    std::vector<player::Binding> uses() override;
    player::FragmentRules fragmentRules(const player::TargetChoice& choice) override;
    player::Rasterizing rasterizing() override;
    player::Box reach() override;
    void vertexInput(player::MeshBuilder& into) override;
    player::OutputMesh vertexOutput(bool onlyPositions) override;

private:
    void addLooseDescriptors(DrawState& state);
    void addPixel(protocol::PixelValue& value, const ImagePlace& place,
                  protocol::ImageAspect aspect, player::Point at);

    Backend& m_backend;
    player::Moment m_moment;
    VariantRuns* m_runs;
    const CaptureFile& m_file = m_backend.played().file();
    const Survey& m_survey = m_backend.played().survey();
    const Catalog& m_catalog = m_file.catalog();
    std::optional<DrawState> m_state;
    std::optional<std::vector<TargetImage>> m_targets;
};

player::Subresource subresourceOf(const ImagePlace& place);
ImagePlace placeOf(const player::Subresource& image);

} // namespace stillframe::vk
