// The blocks that OpenGL adds to a capture file (docs/capture-format-gl.md). Plain values, all
// stored in captures: never renumber or reorder.
#pragma once

#include "protocol/data/capture_info.h"

namespace stillframe::gl {

constexpr const char* apiName = "OpenGL";

struct Block {
    static constexpr protocol::BlockType commandNames{256}; // the name of each command number
    static constexpr protocol::BlockType layout{257};       // the last one holds
    static constexpr protocol::BlockType objects{258};      // calls, divided by sfSection
    static constexpr protocol::BlockType frame{259};        // calls
    static constexpr protocol::BlockType times{260};        // a CallTime for each call not hidden
    static constexpr protocol::BlockType written{261};      // format 1: a WrittenObject for each
    static constexpr protocol::BlockType windows{262};      // sfPaint calls, for the frame's start
    static constexpr protocol::BlockType frameEnd{263}; // a FrameEnding, after the frame's calls
    // Calls that make large objects without their contents. A later section takes their place.
    static constexpr protocol::BlockType outlines{264};
};

enum class SectionPart : std::uint8_t {
    Storage = 0, // makes the object and fills it
    Values = 1,  // sets its parameters or uniforms
};

enum class Aspect : std::uint8_t { Color = 0, Depth = 1, Stencil = 2 };

enum class Profile : std::uint8_t { Compatibility = 0, Core = 1, Es = 2 };

// Contexts, share groups and surfaces draw their ids from one series.
struct ContextLayout {
    std::uint32_t id = 0;
    std::uint32_t shareGroup = 0;
    Profile profile = Profile::Compatibility;
    std::uint32_t version = 0; // 45 for 4.5
    bool forwardCompatible = false;
    bool robust = false;
    std::vector<std::string> extensions;

    static auto fields(auto& self) {
        return std::tie(self.id, self.shareGroup, self.profile, self.version,
                        self.forwardCompatible, self.robust, self.extensions);
    }
};

struct SurfaceLayout {
    std::uint32_t id = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t redBits = 0;
    std::uint32_t greenBits = 0;
    std::uint32_t blueBits = 0;
    std::uint32_t alphaBits = 0;
    std::uint32_t depthBits = 0;
    std::uint32_t stencilBits = 0;
    std::uint32_t samples = 0;
    bool srgb = false;
    bool floating = false;

    static auto fields(auto& self) {
        return std::tie(self.id, self.width, self.height, self.redBits, self.greenBits,
                        self.blueBits, self.alphaBits, self.depthBits, self.stencilBits,
                        self.samples, self.srgb, self.floating);
    }
};

// Where the Presented picture was read.
struct PictureSource {
    std::uint32_t context = 0;
    std::uint32_t surface = 0; // 0 for the first colour target of the framebuffer bound for drawing
    static auto fields(auto& self) { return std::tie(self.context, self.surface); }
};

// A target or a buffer that the frame had the GPU write, as the frame left it.
struct WrittenObject {
    std::uint32_t shareGroup = 0;
    std::uint8_t nameClass = 0; // a surface stands for its depth and stencil
    std::uint32_t name = 0;
    std::uint64_t digest = 0;
    bool mayHoldGarbage = false; // it got its storage within the frame, and no contents with that

    static auto fields(auto& self) {
        return std::tie(self.shareGroup, self.nameClass, self.name, self.digest,
                        self.mayHoldGarbage);
    }
};

struct FrameEnding {
    PictureSource picture;
    std::vector<WrittenObject> written;

    static auto fields(auto& self) { return std::tie(self.picture, self.written); }
};

struct CaptureLayout {
    std::vector<ContextLayout> contexts;
    std::vector<SurfaceLayout> surfaces;
    PictureSource picture; // only in format 1
    static auto fields(auto& self) { return std::tie(self.contexts, self.surfaces, self.picture); }
};

} // namespace stillframe::gl
