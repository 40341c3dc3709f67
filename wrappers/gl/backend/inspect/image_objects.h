// Textures, renderbuffers and windows, described alike. The player's thread, in a context that has
// the object.
#pragma once

#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

struct MipLevel {
    GLint number = 0;
    ImageFormat format;
    std::string formatName;
    std::vector<GLint> layers; // those that have an image: layers, slices or faces
    std::vector<Aspect> aspects;
    protocol::PixelFormat pixelFormat = protocol::PixelFormat::Rgba8; // keeps its colours exact
    GLenum baseFormat = GL_RGBA; // or GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_INTENSITY
    std::uint64_t bytes = 0;
};

struct ImageObject {
    std::string kind;          // such as Texture2D
    GLenum target = 0;         // the texture's, or GL_RENDERBUFFER
    GLuint name = 0;           // the player's
    std::uint32_t surface = 0; // only for a window
    std::vector<MipLevel> levels;

    const MipLevel* find(GLint level) const {
        const auto found = std::ranges::find(levels, level, &MipLevel::number);
        return found == levels.end() ? nullptr : &*found;
    }
    bool isCube() const {
        return target == GL_TEXTURE_CUBE_MAP || target == GL_TEXTURE_CUBE_MAP_ARRAY;
    }
};

ImageObject describeImageObject(Replayer& replayer, const ObjectKey& key, GLuint ours);

} // namespace stillframe::gl
