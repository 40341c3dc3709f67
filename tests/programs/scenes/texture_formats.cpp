// Scenes that show one texture of each format, so that a change to any bit is visible.
#include "tests/programs/harness/drawing.h"

#include <cstring>

namespace stillframe::programs {
namespace {

struct Format {
    GLenum internal;
    GLenum format;
    GLenum type;
};
using Formats = std::vector<Format>;

const Formats normalized = {
    {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
    {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE},
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_RGB, GL_RGB, GL_UNSIGNED_BYTE},
    {GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_SRGB8, GL_RGB, GL_UNSIGNED_BYTE},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_R8_SNORM, GL_RED, GL_BYTE},
    {GL_RGB8_SNORM, GL_RGB, GL_BYTE},
    {GL_RGBA8_SNORM, GL_RGBA, GL_BYTE},
    {GL_RGB565, GL_RGB, GL_UNSIGNED_SHORT_5_6_5},
    {GL_RGBA4, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4},
    {GL_RGB5_A1, GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1},
    {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
};
const Formats wideNormalized = {
    {GL_R16, GL_RED, GL_UNSIGNED_SHORT},   {GL_RG16, GL_RG, GL_UNSIGNED_SHORT},
    {GL_RGB16, GL_RGB, GL_UNSIGNED_SHORT}, {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT},
    {GL_RG16_SNORM, GL_RG, GL_SHORT},      {GL_RGBA16_SNORM, GL_RGBA, GL_SHORT},
    {GL_RGB10, GL_RGB, GL_UNSIGNED_SHORT}, {GL_RGBA12, GL_RGBA, GL_UNSIGNED_SHORT},
    {GL_RGBA, GL_RGBA, GL_FLOAT},
};
const Formats floating = {
    {GL_R16F, GL_RED, GL_FLOAT},     {GL_RG16F, GL_RG, GL_FLOAT},
    {GL_RGB16F, GL_RGB, GL_FLOAT},   {GL_RGBA16F, GL_RGBA, GL_FLOAT},
    {GL_R32F, GL_RED, GL_FLOAT},     {GL_RGB32F, GL_RGB, GL_FLOAT},
    {GL_RGBA32F, GL_RGBA, GL_FLOAT}, {GL_R11F_G11F_B10F, GL_RGB, GL_FLOAT},
    {GL_RGB9_E5, GL_RGB, GL_FLOAT},
};
const Formats integer = {
    {GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE},
    {GL_RGB8UI, GL_RGB_INTEGER, GL_UNSIGNED_BYTE},
    {GL_RG16UI, GL_RG_INTEGER, GL_UNSIGNED_SHORT},
    {GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT},
    {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
    {GL_RGB32UI, GL_RGB_INTEGER, GL_UNSIGNED_INT},
    {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
    {GL_RGB10_A2UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV},
    {GL_RG8I, GL_RG_INTEGER, GL_BYTE},
    {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE},
    {GL_R16I, GL_RED_INTEGER, GL_SHORT},
    {GL_RGB16I, GL_RGB_INTEGER, GL_SHORT},
    {GL_RG32I, GL_RG_INTEGER, GL_INT},
    {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT},
};
const Formats depth = {
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
    {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
    {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8},
    {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV},
    {GL_STENCIL_INDEX8, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE},
};

struct Compressed {
    GLenum internal;
    int blockBytes;
};
const std::vector<Compressed> desktopCompressed = {
    {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 8},   {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 8},
    {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, 16}, {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 16},
    {GL_COMPRESSED_RED_RGTC1, 8},           {GL_COMPRESSED_SIGNED_RG_RGTC2, 16},
    {GL_COMPRESSED_RGBA_BPTC_UNORM, 16},    {GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM, 16},
    {GL_COMPRESSED_RGB8_ETC2, 8},
};
const std::vector<Compressed> esCompressed = {
    {GL_COMPRESSED_RGB8_ETC2, 8},       {GL_COMPRESSED_SRGB8_ETC2, 8},
    {GL_COMPRESSED_RGBA8_ETC2_EAC, 16}, {GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, 8},
    {GL_COMPRESSED_R11_EAC, 8},         {GL_COMPRESSED_SIGNED_RG11_EAC, 16},
};

// The left half shows the values, and the right half a hash of all their bits.
GLuint bitsProgram(const std::string& prefix) {
    return quadProgram("uniform highp " + prefix + "sampler2D image;\n#define BITS " +
                       (prefix.empty() ? "floatBitsToUint" : "uvec4") + R"(
        void main() {
            vec2 at = vec2(fract(uv.x * 2.0), uv.y);
            uvec4 bits = BITS(texelFetch(image, ivec2(at * vec2(textureSize(image, 0))), 0));
            uint hash = (((bits.x * 31u + bits.y) * 31u + bits.z) * 31u + bits.w) * 2654435761u;
            color = uv.x < 0.5 ? vec4(texture(image, at)) : unpackUnorm4x8(hash ^ (hash >> 15));
        })");
}

struct Tile {
    GLuint program;
    GLuint texture;
};

Frame showTiles(const std::vector<Tile>& tiles) {
    return [tiles](int frame) {
        clearBackground(frame);
        int index = 0;
        for (const Tile& tile : tiles) {
            cell(index++, tiles.size() > 9 ? 4 : 3);
            glUseProgram(tile.program);
            glBindTexture(GL_TEXTURE_2D, tile.texture);
            drawQuad();
        }
    };
}

// An odd size, so that rows of most formats need padding.
GLuint upload(const Format& format) {
    std::vector<std::uint8_t> texels = noise(7 * 5 * 16, format.internal);
    if (format.type == GL_FLOAT || format.type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV) {
        for (std::size_t at = 0; at < texels.size(); at += 4) {
            std::uint32_t bits = 0;
            std::memcpy(&bits, &texels[at], 4);
            const float value = static_cast<float>(bits) / 0x1p32F;
            std::memcpy(&texels[at], &value, 4);
        }
    }
    const GLuint texture = newTexture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, format.internal, 7, 5, 0, format.format, format.type,
                 texels.data());
    return texture;
}

Frame showFormats(const Formats& formats) {
    const GLuint floats = bitsProgram("");
    const GLuint signedIntegers = bitsProgram("i");
    const GLuint unsignedIntegers = bitsProgram("u");
    std::vector<Tile> tiles;
    for (const Format& format : formats) {
        GLuint shown = floats;
        if (&formats == &integer || format.format == GL_STENCIL_INDEX) {
            const bool isSigned =
                format.type == GL_BYTE || format.type == GL_SHORT || format.type == GL_INT;
            shown = isSigned ? signedIntegers : unsignedIntegers;
        }
        tiles.push_back({shown, upload(format)});
        if (format.format == GL_DEPTH_STENCIL) {
            tiles.push_back({unsignedIntegers, upload(format)});
            glTexParameteri(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
        }
    }
    return showTiles(tiles);
}

Frame showCompressed(const std::vector<Compressed>& formats) {
    const GLuint shown = bitsProgram("");
    std::vector<Tile> tiles;
    for (const auto [internal, blockBytes] : formats) {
        tiles.push_back({shown, newTexture(GL_TEXTURE_2D)});
        glCompressedTexImage2D(GL_TEXTURE_2D, 0, internal, 12, 8, 0, 6 * blockBytes,
                               noise(6 * blockBytes, internal).data());
        glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 4, 4, 4, 4, internal, blockBytes,
                                  noise(blockBytes, 1).data());
    }
    return showTiles(tiles);
}

// Each target keeps most of its depths from before the first frame, and those are close to 0.
Frame smallDepths() {
    quadProgram(R"(void main() {
        gl_FragDepth = (gl_FragCoord.x + gl_FragCoord.y * 128.0) / 16384.0 / 200.0;
        color = vec4(uv, 0, 1);
    })");
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    std::vector<GLuint> framebuffers;
    for (const GLenum format :
         {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24, GL_DEPTH24_STENCIL8, GL_DEPTH_COMPONENT32F}) {
        for (const bool texture : {true, false}) {
            framebuffers.push_back(newFramebuffer());
            texture ? attachTexture(GL_DEPTH_ATTACHMENT, format)
                    : attachRenderbuffer(GL_DEPTH_ATTACHMENT, format);
            drawQuad();
        }
    }
    cell(0, 4);
    return [=](int frame) {
        for (const GLuint framebuffer : framebuffers) {
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
            drawQuad();
        }
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        clearBackground(frame);
        drawQuad();
    };
}

const Registration scenes{
    {"small_depths", {Api::Core}, smallDepths},
    {"es3_small_depths", {Api::Es3}, smallDepths},
    {"normalized_formats", {Api::Core}, [] { return showFormats(normalized); }},
    {"wide_formats", {Api::Core}, [] { return showFormats(wideNormalized); }},
    {"float_formats", {Api::Core}, [] { return showFormats(floating); }},
    {"integer_formats", {Api::Core}, [] { return showFormats(integer); }},
    {"depth_formats", {Api::Core}, [] { return showFormats(depth); }},
    {"compressed_formats", {Api::Core}, [] { return showCompressed(desktopCompressed); }},
    {"es3_normalized_formats", {Api::Es3}, [] { return showFormats(normalized); }},
    {"es3_float_formats", {Api::Es3}, [] { return showFormats(floating); }},
    {"es3_integer_formats", {Api::Es3}, [] { return showFormats(integer); }},
    {"es3_depth_formats", {Api::Es3}, [] { return showFormats(depth); }},
    {"es3_compressed_formats", {Api::Es3}, [] { return showCompressed(esCompressed); }},
};

} // namespace
} // namespace stillframe::programs
