#include "wrappers/gl/state/digests.h"

#include "wrappers/gl/state/pixel_store.h"
#include "wrappers/gl/state/texture_levels.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace stillframe::gl {
namespace {

constexpr int sumBits = 54; // for 24 bits of each pixel of the largest window

using Digest = std::optional<std::uint64_t>;

constexpr GLint64 slabBytes = 8 << 20;

Digest digestOfBuffer(const Features& features, GLuint name) {
    const ScopedBuffer bound(GL_ARRAY_BUFFER, name);
    // What is mapped is the program's to change at any time.
    if (query(glGetBufferParameteriv, GL_ARRAY_BUFFER, GL_BUFFER_MAPPED) != GL_FALSE)
        return std::nullopt;
    const GLint64 size = boundBufferSize(features, GL_ARRAY_BUFFER);
    std::uint64_t digest = 0;
    Bytes slab;
    for (GLint64 offset = 0; offset < size; offset += slabBytes) {
        slab.resize(std::min(slabBytes, size - offset));
        if (!readBuffer(features, name, offset, slab))
            return std::nullopt;
        digest = digestOf(slab, digest);
    }
    return digest;
}

Digest digestOfSamples(Blitter& blitter, const ImageRef& image, const ImageFormat& format,
                       std::uint64_t digest) {
    // An attachment would keep a deleted image alive.
    const ScopeExit detach([&] { blitter.select({}, Aspect::Color); });
    for (const Aspect aspect : {Aspect::Color, Aspect::Depth, Aspect::Stencil}) {
        if (!blitter.select(image, aspect))
            continue;
        const std::vector<Bytes> samples = blitter.read(format);
        if (samples.empty())
            return std::nullopt;
        for (const Bytes& sample : samples)
            digest = digestOf(sample, digest);
    }
    return digest;
}

Digest digestOfLevel(const TextureLevel& level, std::uint64_t digest) {
    Bytes pixels(level.byteSize());
    clearErrors();
    if (level.compressedSize != 0)
        glGetCompressedTexImage(level.target, level.level, pixels.data());
    else
        glGetTexImage(level.target, level.level, level.transfer.format, level.transfer.type,
                      pixels.data());
    // Three bytes of each such pixel are unused.
    if (level.transfer.type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV)
        for (std::size_t at = 0; at < pixels.size(); at += 8)
            std::fill_n(&pixels[at + 5], 3, 0);
    return raisedError() ? Digest() : digestOf(pixels, digest);
}

Digest digestOfTexture(Blitter& blitter, GLuint name) {
    const GLenum target = findTextureTarget(name);
    if (target == 0 || target == GL_TEXTURE_BUFFER)
        return std::nullopt;
    glBindTexture(target, name);
    const ScopeExit unbind([&] { glBindTexture(target, 0); });
    Digest digest = 0;
    for (const TextureLevel& level : readTextureLevels(target, false)) {
        if (digest && level.samples == 0)
            digest = digestOfLevel(level, *digest);
        for (GLint layer = 0; digest && level.samples != 0 && layer < level.depth; ++layer)
            digest = digestOfSamples(
                blitter, {target, name, 0, layer},
                {{level.width, level.height}, level.internalFormat, level.samples}, *digest);
    }
    return digest;
}

} // namespace

std::uint64_t digestOf(ByteView bytes, std::uint64_t before) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), before);
}

Digest digestOf(Blitter& blitter, NameClass nameClass, GLuint name) {
    const ScopeExit finally(clearErrors);
    if (nameClass == NameClass::Buffer)
        return glIsBuffer(name) ? digestOfBuffer(blitter.features(), name) : std::nullopt;
    if (nameClass == NameClass::Texture)
        return digestOfTexture(blitter, name);
    if (!glIsRenderbuffer(name))
        return std::nullopt;
    return digestOfSamples(blitter, {GL_RENDERBUFFER, name}, renderbufferFormat(name), 0);
}

Digest digestOfDepth(const Features& features, const SurfaceLayout& surface) {
    if (surface.samples != 0 || surface.depthBits == 0)
        return std::nullopt;
    const PlainReading plain(features);
    const ScopedFramebuffer window(features, GL_READ_FRAMEBUFFER, 0);
    const bool packed = surface.stencilBits != 0;
    std::vector<GLuint> values(std::size_t{surface.width} * surface.height);
    clearErrors();
    glReadPixels(0, 0, surface.width, surface.height,
                 packed ? GL_DEPTH_STENCIL : GL_DEPTH_COMPONENT,
                 packed ? GL_UNSIGNED_INT_24_8 : GL_UNSIGNED_INT, values.data());
    if (raisedError())
        return std::nullopt;
    std::uint64_t depths = 0;
    Bytes stencils;
    stencils.reserve(values.size());
    for (const GLuint value : values) {
        depths += value >> 8;
        stencils.push_back(packed ? value & 0xFF : 0);
    }
    return digestOf(stencils) << sumBits | depths;
}

bool depthDigestsAgree(std::uint64_t one, std::uint64_t other, const SurfaceLayout& surface) {
    return std::max(one, other) - std::min(one, other) <=
           std::uint64_t{surface.width} * surface.height;
}

} // namespace stillframe::gl
