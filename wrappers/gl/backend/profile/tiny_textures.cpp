#include "wrappers/gl/backend/profile/tiny_textures.h"

#include "wrappers/gl/state/pixel_store.h"
#include "wrappers/gl/state/texture_levels.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

// Buffer and multisample textures are read by position, which one texel would put out of range.
constexpr GLenum sampledTargets[] = {
    GL_TEXTURE_1D,       GL_TEXTURE_2D,       GL_TEXTURE_3D,        GL_TEXTURE_1D_ARRAY,
    GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE, GL_TEXTURE_CUBE_MAP_ARRAY};
constexpr GLenum keptParameters[] = {
    GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER,   GL_TEXTURE_WRAP_S,      GL_TEXTURE_WRAP_T,
    GL_TEXTURE_WRAP_R,     GL_TEXTURE_COMPARE_MODE, GL_TEXTURE_COMPARE_FUNC};
constexpr int faces = 6;

struct Format {
    GLenum internal;
    GLenum format;
    GLenum type;
    GLuint texel; // opaque white, so that no alpha test starts to reject
};

// One that the same kind of sampler can read. Where the context cannot tell, plain colour.
Format formatLikeBound(const Features& features, GLenum target) {
    const GLenum image = target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target;
    const auto get = [&](GLenum pname) {
        return features.since(10, 31)
                   ? query(glGetTexLevelParameteriv, image,
                           query(glGetTexParameteriv, target, GL_TEXTURE_BASE_LEVEL), pname)
                   : 0;
    };
    if (get(GL_TEXTURE_DEPTH_SIZE) > 0)
        return {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, UINT32_MAX};
    if (get(GL_TEXTURE_RED_TYPE) == GL_INT)
        return {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE, 0x01010101};
    if (get(GL_TEXTURE_RED_TYPE) == GL_UNSIGNED_INT)
        return {GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, 0x01010101};
    return {GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, UINT32_MAX};
}

void fill(GLenum target, const Format& like) {
    std::array<GLuint, faces> texels{};
    texels.fill(like.texel);
    if (target == GL_TEXTURE_CUBE_MAP) {
        for (int face = 0; face < faces; ++face)
            glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, like.internal, 1, 1, 0,
                         like.format, like.type, texels.data());
    } else if (dimensionsOf(target) == 1) {
        glTexImage1D(target, 0, like.internal, 1, 0, like.format, like.type, texels.data());
    } else if (dimensionsOf(target) == 2) {
        glTexImage2D(target, 0, like.internal, 1, 1, 0, like.format, like.type, texels.data());
    } else {
        glTexImage3D(target, 0, like.internal, 1, 1,
                     target == GL_TEXTURE_CUBE_MAP_ARRAY ? faces : 1, 0, like.format, like.type,
                     texels.data());
    }
}

GLuint makeLikeBound(const Features& features, GLenum target) {
    const GLuint original = boundTexture(target);
    const Format format = formatLikeBound(features, target);
    GLuint name = 0;
    glGenTextures(1, &name);
    for (const GLenum pname : keptParameters) {
        const GLint value = query(glGetTexParameteriv, target, pname);
        glBindTexture(target, name);
        glTexParameteri(target, pname, value);
        glBindTexture(target, original);
    }
    glBindTexture(target, name);
    fill(target, format);
    glBindTexture(target, original);
    return name;
}

auto keepActiveUnit() {
    return ScopeExit([unit = getInteger(GL_ACTIVE_TEXTURE)] { glActiveTexture(unit); });
}

} // namespace

TinyTextures::TinyTextures(const Features& features) {
    const auto activeUnit = keepActiveUnit();
    const TightPixels tight(features, TightPixels::Unpack);
    const GLint units =
        std::max(getInteger(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS), getInteger(GL_MAX_TEXTURE_UNITS));
    for (GLenum unit = GL_TEXTURE0; unit < GLenum(GL_TEXTURE0 + units); ++unit) {
        glActiveTexture(unit);
        for (const GLenum target : sampledTargets)
            if (boundTexture(target) != 0)
                m_standIns.push_back({unit, target, makeLikeBound(features, target)});
    }
    clearErrors();
}

TinyTextures::~TinyTextures() {
    for (const StandIn& standIn : m_standIns)
        glDeleteTextures(1, &standIn.name);
}

void TinyTextures::bind() const {
    const auto activeUnit = keepActiveUnit();
    for (const StandIn& standIn : m_standIns) {
        glActiveTexture(standIn.unit);
        glBindTexture(standIn.target, standIn.name);
    }
}

bool TinyTextures::stillBound() const {
    const auto activeUnit = keepActiveUnit();
    return std::ranges::all_of(m_standIns, [](const StandIn& standIn) {
        glActiveTexture(standIn.unit);
        return boundTexture(standIn.target) == standIn.name;
    });
}

} // namespace stillframe::gl
