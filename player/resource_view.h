// A view for a back end that can show a frame's resources, but not examine or vary its draws. Its
// manifest lacks the feature Debugging, so only a request that comes another way meets a refusal.
#pragma once

#include "player/player_loop.h"
#include "player/view.h"

namespace stillframe::player {

[[noreturn]] inline void refuseToExamine() {
    throw BadRequest(
        "this API's draws cannot be examined or changed. Their pictures, resources and "
        "counters can be read.");
}

class ResourceView : public View {
public:
    std::size_t ask(const Variant&) final { refuseToExamine(); }
    void write(const Subresource&, ImageAspect, const ImageContents&) final { refuseToExamine(); }
    void write(ResourceId, std::uint64_t, base::ByteView) final { refuseToExamine(); }
    protocol::PixelValue pixel(const Subresource&, Point) final { refuseToExamine(); }
    std::optional<Destination> destination() final { refuseToExamine(); }
    Attachments attachments() final { refuseToExamine(); }
    Target target(const TargetChoice&) final { refuseToExamine(); }
    protocol::PixelValue pixel(const TargetChoice&, Point) final { refuseToExamine(); }
    Standing standing() final { refuseToExamine(); }
    protocol::Pipeline pipeline() final { refuseToExamine(); }
    std::vector<ResourceId> storedImages() final { refuseToExamine(); }
    bool writesDepthOrStencil() final { refuseToExamine(); }
    Fill fill(const TargetChoice&) final { refuseToExamine(); }
    FragmentRules fragmentRules(const TargetChoice&) final { refuseToExamine(); }
    Rasterizing rasterizing() final { refuseToExamine(); }
    void vertexInput(MeshBuilder&) final { refuseToExamine(); }
    OutputMesh vertexOutput(bool) final { refuseToExamine(); }
    bool accepts(const protocol::Experiment&) final { refuseToExamine(); }
};

} // namespace stillframe::player
