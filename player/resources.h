// What a frame's draws read and write. Plain values.
#pragma once

#include "player/geometry.h"
#include "protocol/data/inspection_data.h"

namespace stillframe::player {

using protocol::ImageAspect;

// It stays the same from one replay to the next. Lists are in its order.
struct ResourceId {
    std::uint32_t scope = 0;
    std::uint32_t kind = 0;
    std::uint32_t number = 0;

    auto operator<=>(const ResourceId&) const = default;
};

enum class ResourceKind : std::uint8_t { Image, Buffer, Program };

struct Subresource {
    ResourceId resource;
    int mip = 0;
    int layer = 0;                // slices and faces count too
    std::uint32_t viewFormat = 0; // the API's number, where a view says what the bits mean

    bool operator==(const Subresource& other) const {
        return resource == other.resource && mip == other.mip && layer == other.layer;
    }
};

struct ImageLevel {
    int mip = 0;
    Size size;
    int samples = 1;
    std::string format;
    std::vector<int> layers; // those that have an image
    std::vector<ImageAspect> aspects;
};

struct ImageShape {
    std::vector<ImageLevel> levels;
    bool cube = false;
    bool showsBuffer = false;
};

enum class Reading : std::uint8_t {
    Resolved,   // a multisampled image may be given as the one picture that it would show
    EachSample, // unless the API cannot tell them apart
    ToCompare,  // the same, but stored bytes will do
};

// Both parts are empty if the driver offers no way to read it.
struct ImageContents {
    std::vector<protocol::Image> samples; // with rows from the top
    base::Bytes stored;                   // if the back end needs them to put it back
};

struct Binding {
    enum class Role : std::uint8_t { Other, DepthOrStencil, ConstantBlock };

    protocol::StageId stage = protocol::StageId::IA;
    std::string slot;                   // the shader's name for it, or such as color0
    std::optional<ResourceId> resource; // empty if nothing is bound there
    bool reads = false;
    bool writes = false;
    Role role = Role::Other;
    // What the draw can reach of it; empty for all.
    std::optional<int> mip;
    std::optional<int> layer;
    std::optional<ImageAspect> aspect;
    std::uint64_t offset = 0;
    std::optional<std::uint64_t> size;

    bool operator==(const Binding&) const = default;
    // Such as "PS image"
    std::string place() const {
        return std::string(protocol::stageNames.at(std::size_t(stage))) + ' ' + slot;
    }
};

// An image that a draw has as a target, or that it copies from, by the name that users give it.
struct NamedImage {
    std::string slot; // color0 and up, depth, stencil, or the API's own
    Subresource image;
    std::optional<ImageAspect> aspect;
};

struct Attachment {
    std::uint32_t output = 0;
    Subresource image;
    bool layered = false; // shaders choose among the layers from that one on
};

struct Attachments {
    std::vector<Attachment> colors;
    std::optional<Attachment> depth; // or stencil; empty if it is part of a window
};

// One of a draw's targets.
struct TargetChoice {
    std::uint32_t output = 0;
    std::optional<int> layer; // of a layered one, counted from its first
    bool depthOnly = false;

    bool operator==(const TargetChoice&) const = default;
};

struct Target {
    std::uint32_t output = 0;
    Subresource image; // its colour, or else its depth
    Size size;
    Size depthSize; // where that may be another
    bool multisampled = false;
    int layers = 0; // if shaders choose among them
    bool hasColor = false;
    int depthBits = 0;
    int stencilBits = 0;
};

// What an upload or a copy writes. Where its arguments do not tell, the box is empty.
struct Destination {
    ResourceId resource;
    int mip = 0;
    Box box{{}, {}};
    int firstLayer = 0;
    int endLayer = INT_MAX;
};

// What a clear or a blit covers of a target.
struct Fill {
    std::vector<Box> areas;
    Box scissor;
    bool discarded = false;
};

} // namespace stillframe::player
