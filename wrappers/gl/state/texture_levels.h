// The images of the bound texture, and the form in which each moves without loss. Any thread with
// a context.
#pragma once

#include "wrappers/gl/state/targets.h"

namespace stillframe::gl {

struct TextureLevel {
    GLenum target = 0; // a cube map's face, or else the texture's target
    GLint level = 0;
    GLint width = 0;
    GLint height = 0;
    GLint depth = 0;
    GLint border = 0;
    GLenum internalFormat = 0;
    GLint samples = 0;
    GLint compressedSize = 0; // 0 if it is not compressed
    Transfer transfer{};

    std::size_t byteSize() const {
        return compressedSize != 0 ? compressedSize : transfer.pixelSize * width * height * depth;
    }
};

// Those that have an image, by level and then by face. `es` is the API that will upload them.
std::vector<TextureLevel> readTextureLevels(GLenum target, bool es);

// 1, 2 or 3: the number in the name of the glTexImage that takes this target.
int dimensionsOf(GLenum target);

} // namespace stillframe::gl
