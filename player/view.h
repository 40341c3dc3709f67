// A replay at one moment. It is valid only during the visit. The player's thread.
#pragma once

#include "player/fragment_rules.h"
#include "player/mesh_builder.h"

namespace stillframe::player {

enum class Standing : std::uint8_t {
    Runs,
    Skipped,  // it failed for the program, or an experiment switches it off
    HeldBack, // by a condition
    Opaque,   // it runs, but nothing may be run beside it
};

class View {
public:
    virtual ~View() = default;

    // Before the draw: runs the variant, and gives the place of its result among the visit's.
    virtual std::size_t ask(const Variant& variant) = 0;

    // The resources. Unless `all`, those that no draw can reach may be left out.
    virtual std::vector<ResourceId> resources(ResourceKind kind, bool all) = 0;
    virtual ResourceKind kindOf(ResourceId resource) = 0;
    // Without its uses. A program's digest is the back end's to give.
    virtual protocol::Resource describe(ResourceId resource) = 0;
    virtual ImageShape shapeOf(ResourceId image) = 0;
    // Cause and remedy, if the capture lacks what it holds at this moment.
    virtual std::string whyUnknown(ResourceId /*resource*/) { return {}; }
    virtual ImageContents read(const Subresource& image, ImageAspect aspect, Reading how) = 0;
    // Starts a hash of that part for Backend::takeHashes, to be held against another of this back
    // end's. False if there is no quicker way than to read it.
    virtual bool startHash(const Subresource& /*image*/, ImageAspect /*aspect*/,
                           const Box& /*part*/) {
        return false;
    }
    // False if the driver will not.
    virtual bool read(ResourceId buffer, std::uint64_t offset, std::span<std::uint8_t> into) = 0;
    // As far as the back end can. It holds until the replay goes back.
    virtual void write(const Subresource& image, ImageAspect aspect, const ImageContents& from) = 0;
    virtual void write(ResourceId buffer, std::uint64_t offset, base::ByteView from) = 0;
    // The same image, as another view of its storage counts it. Empty if that is no such view.
    virtual std::optional<Subresource> seenThrough(const Subresource& image, ResourceId other) {
        return image.resource == other ? std::optional(image) : std::nullopt;
    }
    // Resolved, if it is multisampled. Empty if the image does not exist just now.
    virtual protocol::PixelValue pixel(const Subresource& image, Point at) = 0;
    // Before a transfer, or a draw that clears a texture. Empty if it writes no image.
    virtual std::optional<Destination> destination() = 0;

    // The draw's targets, before or after it.
    virtual std::vector<NamedImage> namedImages() = 0;
    virtual Attachments attachments() = 0;
    virtual Target target(const TargetChoice& choice) = 0;
    // With the depth and stencil that go with it.
    virtual protocol::PixelValue pixel(const TargetChoice& choice, Point at) = 0;

    // The rest is of the state in which the draw starts.
    virtual Standing standing() = 0;
    // With the defaults of its properties.
    virtual protocol::Pipeline pipeline() = 0;
    // What it reads or writes; each has a resource.
    virtual std::vector<Binding> uses() = 0;
    // Quicker ways to two parts of that.
    virtual std::vector<ResourceId> storedImages() = 0;
    virtual bool writesDepthOrStencil() = 0;
    // It changes nothing of its targets outside this.
    virtual Box reach() { return {}; }
    virtual Fill fill(const TargetChoice& choice) = 0;
    virtual FragmentRules fragmentRules(const TargetChoice& choice) = 0;
    virtual Rasterizing rasterizing() = 0;
    // These two throw NoMesh.
    virtual void vertexInput(MeshBuilder& into) = 0;
    virtual OutputMesh vertexOutput(bool onlyPositions) = 0;
    // Whether the draw has that state or uniform. Throws BadRequest if it cannot take the value.
    virtual bool accepts(const protocol::Experiment& change) = 0;
};

} // namespace stillframe::player
