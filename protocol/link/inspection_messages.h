// What the server asks a player about the things that a draw uses. Plain values.
#pragma once

#include "protocol/data/inspection_data.h"
#include "protocol/link/message.h"

namespace stillframe::protocol {

// The state in which the draw starts.
struct GetPipeline : Request<MessageType::GetPipeline, Pipeline> {
    std::uint32_t draw = 0;
    bool markChanges = false; // fills Property::previousValue, which takes a step back
};

// Each resource of the frame, as it is at the draw if it exists then.
struct GetResources : Request<MessageType::GetResources, std::vector<Resource>> {
    std::uint32_t draw = 0;
    // Only what that draw uses, with where it is bound and a digest of what it holds beforehand.
    bool onlyUsed = false;
};

// From the top left; cut off at the image's edges.
struct Region {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t width = UINT32_MAX;
    std::uint32_t height = UINT32_MAX;
};

// One image, just after the draw.
struct GetTexels : Request<MessageType::GetTexels, Texels> {
    std::uint32_t draw = 0;
    std::string resource; // an id, or one of the draw's targets: color, colorN, depth or stencil
    std::optional<ImageAspect> aspect;
    std::optional<std::uint32_t> mip;
    std::optional<std::uint32_t> layer;
    std::optional<std::uint32_t> face; // then `layer` counts cubes
    std::optional<std::uint32_t> sample;
    Region region;
    bool optional = false; // a target that is absent or unreadable gives an empty image
    // For a target: the region is in the pixels of that other one, which may have another size.
    std::string under;
};

// Part of a buffer, just after the draw; cut off at its end.
struct GetBufferData : Request<MessageType::GetBufferData, BufferData> {
    std::uint32_t draw = 0;
    std::string resource;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

struct GetMesh : Request<MessageType::GetMesh, Mesh> {
    std::uint32_t draw = 0;
    bool output = false; // after the last vertex stage, rather than before the first
    std::uint64_t firstRow = 0;
    std::uint64_t rowCount = UINT64_MAX;
    bool shape = false; // only the positions, and the primitives
};

} // namespace stillframe::protocol
