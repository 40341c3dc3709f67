#include "wrappers/gl/state/texture_levels.h"

#include "wrappers/gl/calls/sizes.h"

#include <algorithm>
#include <bit>

namespace stillframe::gl {
namespace {

struct Channels {
    GLint red, green, blue, alpha, luminance, intensity;
    GLenum kind; // GL_FLOAT, GL_INT, GL_SIGNED_NORMALIZED and so on

    GLint widest() const { return std::max({red, green, blue, alpha, luminance, intensity}); }
    bool integer() const { return kind == GL_INT || kind == GL_UNSIGNED_INT; }
};

GLenum colorFormat(const Channels& has) {
    const auto pick = [&](GLenum plain, GLenum integer) { return has.integer() ? integer : plain; };
    if (has.luminance != 0 && has.alpha != 0)
        return pick(GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA_INTEGER_EXT);
    if (has.luminance != 0 || has.intensity != 0)
        return pick(GL_LUMINANCE, GL_LUMINANCE_INTEGER_EXT);
    if (has.red == 0)
        return pick(GL_ALPHA, GL_ALPHA_INTEGER);
    if (has.alpha != 0)
        return pick(GL_RGBA, GL_RGBA_INTEGER);
    if (has.blue != 0)
        return pick(GL_RGB, GL_RGB_INTEGER);
    return has.green != 0 ? pick(GL_RG, GL_RG_INTEGER) : pick(GL_RED, GL_RED_INTEGER);
}

// A driver picks the storage of an unsized format by the type of the upload, and ES accepts few
// types for each format, so the type mirrors the storage.
GLenum colorType(const Channels& has, GLenum internalFormat, bool es) {
    const std::array sizes{has.red, has.green, has.blue, has.alpha};
    if (internalFormat == GL_RGB9_E5)
        return GL_UNSIGNED_INT_5_9_9_9_REV;
    if (sizes == std::array{11, 11, 10, 0})
        return GL_UNSIGNED_INT_10F_11F_11F_REV;
    if (sizes == std::array{10, 10, 10, 2})
        return GL_UNSIGNED_INT_2_10_10_10_REV;
    if (sizes == std::array{5, 6, 5, 0})
        return GL_UNSIGNED_SHORT_5_6_5;
    if (sizes == std::array{4, 4, 4, 4})
        return GL_UNSIGNED_SHORT_4_4_4_4;
    if (sizes == std::array{5, 5, 5, 1})
        return GL_UNSIGNED_SHORT_5_5_5_1;
    if (has.kind == GL_FLOAT) {
        const bool unsized = internalFormat >= GL_ALPHA && internalFormat <= GL_LUMINANCE_ALPHA;
        return has.widest() > 16 ? GL_FLOAT : es && unsized ? GL_HALF_FLOAT_OES : GL_HALF_FLOAT;
    }
    const bool isSigned = has.kind == GL_INT || has.kind == GL_SIGNED_NORMALIZED;
    if (has.widest() > 16)
        return isSigned ? GL_INT : GL_UNSIGNED_INT;
    if (has.widest() > 8)
        return isSigned ? GL_SHORT : GL_UNSIGNED_SHORT;
    return isSigned ? GL_BYTE : GL_UNSIGNED_BYTE;
}

Transfer chooseTransfer(auto get, GLenum internalFormat, bool es) {
    const auto transfer = [](GLenum format, GLenum type) {
        return Transfer{format, type, pixelSize(format, type)};
    };
    const GLint depth = get(GL_TEXTURE_DEPTH_SIZE);
    const bool stencil = get(GL_TEXTURE_STENCIL_SIZE) != 0;
    const bool floatDepth = depth != 0 && get(GL_TEXTURE_DEPTH_TYPE) == GL_FLOAT;
    if (depth != 0 && stencil)
        return transfer(GL_DEPTH_STENCIL,
                        floatDepth ? GL_FLOAT_32_UNSIGNED_INT_24_8_REV : GL_UNSIGNED_INT_24_8);
    if (depth != 0)
        return transfer(GL_DEPTH_COMPONENT, floatDepth   ? GL_FLOAT
                                            : depth > 16 ? GL_UNSIGNED_INT
                                                         : GL_UNSIGNED_SHORT);
    if (stencil)
        return transfer(GL_STENCIL_INDEX, GL_UNSIGNED_BYTE);
    if (es && (internalFormat == GL_BGRA || internalFormat == GL_BGRA8_EXT))
        return transfer(GL_BGRA, GL_UNSIGNED_BYTE);
    Channels has{get(GL_TEXTURE_RED_SIZE),       get(GL_TEXTURE_GREEN_SIZE),
                 get(GL_TEXTURE_BLUE_SIZE),      get(GL_TEXTURE_ALPHA_SIZE),
                 get(GL_TEXTURE_LUMINANCE_SIZE), get(GL_TEXTURE_INTENSITY_SIZE)};
    // An ES or core context has no word for luminance.
    if (internalFormat == GL_LUMINANCE || internalFormat == GL_LUMINANCE_ALPHA)
        has.luminance = std::max(has.widest(), 8);
    for (const GLenum pname : {GL_TEXTURE_RED_TYPE, GL_TEXTURE_ALPHA_TYPE,
                               GL_TEXTURE_LUMINANCE_TYPE, GL_TEXTURE_INTENSITY_TYPE})
        has.kind = has.kind != GL_NONE ? has.kind : get(pname);
    return transfer(colorFormat(has), colorType(has, internalFormat, es));
}

} // namespace

int dimensionsOf(GLenum target) {
    switch (target) {
    case GL_TEXTURE_1D:
        return 1;
    case GL_TEXTURE_3D:
    case GL_TEXTURE_2D_ARRAY:
    case GL_TEXTURE_CUBE_MAP_ARRAY:
    case GL_TEXTURE_2D_MULTISAMPLE_ARRAY:
        return 3;
    default:
        return 2;
    }
}

std::vector<TextureLevel> readTextureLevels(GLenum target, bool es) {
    const bool cube = target == GL_TEXTURE_CUBE_MAP;
    // Past a view's last level, NVIDIA goes on with those of the texture that it shows.
    GLint levelCount = query(glGetTexParameteriv, target, GL_TEXTURE_VIEW_NUM_LEVELS);
    if (levelCount == 0)
        levelCount = GLint(std::bit_width(GLuint(getInteger(GL_MAX_TEXTURE_SIZE))));
    std::vector<TextureLevel> levels;
    clearErrors();
    for (GLint level = 0; level < levelCount; ++level) {
        for (GLenum face = 0; face < (cube ? 6 : 1); ++face) {
            TextureLevel image{cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : target, level};
            const auto get = [&](GLenum pname) {
                return query(glGetTexLevelParameteriv, image.target, level, pname);
            };
            image.width = get(GL_TEXTURE_WIDTH);
            if (raisedError())
                return levels;
            if (image.width == 0)
                continue;
            image.height = get(GL_TEXTURE_HEIGHT);
            image.depth = get(GL_TEXTURE_DEPTH);
            image.border = get(GL_TEXTURE_BORDER);
            image.internalFormat = get(GL_TEXTURE_INTERNAL_FORMAT);
            // An imported image keeps its own depth, which an unsized format would lose.
            if (!es && (image.internalFormat == GL_RGB || image.internalFormat == GL_RGBA) &&
                get(GL_TEXTURE_RED_SIZE) == 10)
                image.internalFormat = image.internalFormat == GL_RGB ? GL_RGB10 : GL_RGB10_A2;
            image.samples = get(GL_TEXTURE_SAMPLES);
            if (get(GL_TEXTURE_COMPRESSED) != 0)
                image.compressedSize = get(GL_TEXTURE_COMPRESSED_IMAGE_SIZE);
            image.transfer = chooseTransfer(get, image.internalFormat, es);
            clearErrors();
            levels.push_back(image);
        }
    }
    return levels;
}

} // namespace stillframe::gl
