#include "wrappers/gl/state/targets.h"

#include "wrappers/gl/state/pixel_store.h"

#include <algorithm>

namespace stillframe::gl {
namespace {

using protocol::Image;
using protocol::PixelFormat;

bool hasSeparateBindings(const Features& features) {
    return features.since(30, 30, "GL_ARB_framebuffer_object");
}

bool hasReadBuffer(const Features& features) {
    return features.since(10, 30);
}

GLint attachmentValue(GLenum target, GLenum point, GLenum pname) {
    return query(glGetFramebufferAttachmentParameteriv, target, point, pname);
}

std::optional<Image> readColor(const Features& features, Size size, GLenum buffer,
                               PixelFormat format) {
    const GLint before = hasReadBuffer(features) ? getInteger(GL_READ_BUFFER) : GLint(buffer);
    if (before != GLint(buffer))
        glReadBuffer(buffer);
    Image image{GLuint(size.width), GLuint(size.height), format,
                readAspect(features, size, Aspect::Color, format)};
    if (before != GLint(buffer))
        glReadBuffer(before);
    if (image.pixels.empty())
        return std::nullopt;
    flipRows(image);
    return image;
}

std::optional<Image> readStencilPicture(const Features& features, Size size) {
    Image image{GLuint(size.width), GLuint(size.height)};
    for (const std::uint8_t value : readAspect(features, size, Aspect::Stencil, image.format))
        image.pixels.insert(image.pixels.end(), {value, value, value, 255});
    if (image.pixels.empty())
        return std::nullopt;
    flipRows(image);
    return image;
}

// Runs `read` on a resolved copy of one image of the read framebuffer.
std::optional<Image> readResolved(const Features& features, Size size, GLenum internalFormat,
                                  GLenum point, auto read) {
    const bool depth = point == GL_DEPTH_ATTACHMENT || point == GL_STENCIL_ATTACHMENT;
    clearErrors();
    const GLint boundRenderbuffer = getInteger(GL_RENDERBUFFER_BINDING);
    const GLint readBuffer = getInteger(GL_READ_BUFFER);
    const GLuint renderbuffer = bindNewRenderbuffer(internalFormat, size);
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    const ScopeExit cleanUp([&] {
        glBindRenderbuffer(GL_RENDERBUFFER, boundRenderbuffer);
        glDeleteFramebuffers(1, &framebuffer);
        glDeleteRenderbuffers(1, &renderbuffer);
    });
    {
        const ScopedFramebuffer drawing(features, GL_DRAW_FRAMEBUFFER, framebuffer);
        const ScopedSwitch scissor(GL_SCISSOR_TEST, false);
        const ScopedSwitch discard(GL_RASTERIZER_DISCARD, false);
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, depth ? point : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, renderbuffer);
        glReadBuffer(depth ? readBuffer : point);
        glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height,
                          depth ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT : GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
        glReadBuffer(readBuffer);
    }
    if (raisedError())
        return std::nullopt;
    const ScopedFramebuffer reading(features, GL_READ_FRAMEBUFFER, framebuffer);
    return read(GL_COLOR_ATTACHMENT0);
}

// The first attachment that a draw writes.
Attachment firstTarget(const Features& features, GLenum target) {
    const GLint count = features.since(20, 30) ? getInteger(GL_MAX_DRAW_BUFFERS) : 0;
    for (GLint index = 0; index < std::max(count, 1); ++index) {
        const GLenum point = count > 0 ? getInteger(GL_DRAW_BUFFER0 + index) : GL_COLOR_ATTACHMENT0;
        if (point == GL_NONE)
            continue;
        if (const Attachment found = readAttachment(features, target, point); found.name != 0)
            return found;
    }
    const Attachment depth = readAttachment(features, target, GL_DEPTH_ATTACHMENT);
    return depth.name != 0 ? depth : readAttachment(features, target, GL_STENCIL_ATTACHMENT);
}

} // namespace

ScopedFramebuffer::ScopedFramebuffer(const Features& features, GLenum target, GLuint framebuffer)
    : m_target(hasSeparateBindings(features) ? target : GL_FRAMEBUFFER),
      m_was(getInteger(m_target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                                       : GL_DRAW_FRAMEBUFFER_BINDING)),
      m_framebuffer(framebuffer) {
    if (m_was != m_framebuffer)
        glBindFramebuffer(m_target, m_framebuffer);
}

ScopedFramebuffer::~ScopedFramebuffer() {
    if (m_was != m_framebuffer)
        glBindFramebuffer(m_target, m_was);
}

Attachment readAttachment(const Features& features, GLenum target, GLenum point) {
    const auto get = [&](GLenum pname) { return attachmentValue(target, point, pname); };
    Attachment attachment{point, GLenum(get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE))};
    if (attachment.objectType == GL_TEXTURE || attachment.objectType == GL_RENDERBUFFER)
        attachment.name = get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    if (attachment.objectType == GL_TEXTURE) {
        attachment.level = get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
        // NVIDIA counts a view's levels from those of the texture that it shows.
        if (attachment.level != 0 && features.since(45, never, "GL_ARB_direct_state_access") &&
            getString(GL_VENDOR).starts_with("NVIDIA"))
            attachment.level -=
                query(glGetTextureParameteriv, attachment.name, GL_TEXTURE_VIEW_MIN_LEVEL);
        attachment.face = get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE);
        if (features.since(12, 30))
            attachment.layer = get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER);
        if (features.since(32, 32))
            attachment.layered = get(GL_FRAMEBUFFER_ATTACHMENT_LAYERED) != 0;
    }
    return attachment;
}

GLuint bindNewRenderbuffer(GLenum internalFormat, Size size) {
    GLuint renderbuffer = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, internalFormat, size.width, size.height);
    return renderbuffer;
}

GLenum findTextureTarget(GLuint texture) {
    // GL_TEXTURE_TARGET would say, but some compatibility contexts refuse it.
    if (glIsTexture(texture) == GL_FALSE)
        return 0;
    for (const BindingPoint& point : textureTargets()) {
        clearErrors();
        const GLuint before = getInteger(point.binding);
        glBindTexture(point.target, texture);
        if (!raisedError()) {
            glBindTexture(point.target, before);
            return point.target;
        }
    }
    return 0;
}

std::pair<Size, GLenum> describeImage(const Attachment& attachment) {
    if (attachment.objectType == GL_RENDERBUFFER && glIsRenderbuffer(attachment.name)) {
        const GLint before = getInteger(GL_RENDERBUFFER_BINDING);
        const ScopeExit rebind([&] { glBindRenderbuffer(GL_RENDERBUFFER, before); });
        glBindRenderbuffer(GL_RENDERBUFFER, attachment.name);
        const auto get = [](GLenum pname) {
            return query(glGetRenderbufferParameteriv, GL_RENDERBUFFER, pname);
        };
        return {{get(GL_RENDERBUFFER_WIDTH), get(GL_RENDERBUFFER_HEIGHT)},
                GLenum(get(GL_RENDERBUFFER_INTERNAL_FORMAT))};
    }
    const GLenum target =
        attachment.objectType == GL_TEXTURE ? findTextureTarget(attachment.name) : 0;
    if (target == 0)
        return {};
    const ScopedTexture bound(target, attachment.name);
    const GLenum face = attachment.face != 0 ? attachment.face : GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    const auto get = [&](GLenum pname) {
        return query(glGetTexLevelParameteriv, target == GL_TEXTURE_CUBE_MAP ? face : target,
                     attachment.level, pname);
    };
    return {{get(GL_TEXTURE_WIDTH), target == GL_TEXTURE_1D_ARRAY ? 1 : get(GL_TEXTURE_HEIGHT)},
            GLenum(get(GL_TEXTURE_INTERNAL_FORMAT))};
}

PixelFormat pixelFormatOf(const Features& features, GLenum point) {
    if (!hasSeparateBindings(features))
        return PixelFormat::Rgba8;
    const auto get = [&](GLenum name) { return attachmentValue(GL_READ_FRAMEBUFFER, point, name); };
    const GLint bits = std::max(get(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE),
                                get(GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE));
    switch (get(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)) {
    case GL_INT:
        return PixelFormat::RgbaInt;
    case GL_UNSIGNED_INT:
        return PixelFormat::RgbaUint;
    case GL_FLOAT:
    case GL_SIGNED_NORMALIZED:
        return PixelFormat::RgbaFloat;
    default:
        // ES reads a normalized target only as bytes.
        return bits > 8 && !features.es() ? PixelFormat::RgbaFloat : PixelFormat::Rgba8;
    }
}

Transfer transferOf(Aspect aspect, PixelFormat format) {
    if (aspect == Aspect::Depth)
        return {GL_DEPTH_COMPONENT, GL_FLOAT, 4};
    if (aspect == Aspect::Stencil)
        return {GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, 1};
    switch (format) {
    case PixelFormat::RgbaFloat:
        return {GL_RGBA, GL_FLOAT, 16};
    case PixelFormat::RgbaInt:
        return {GL_RGBA_INTEGER, GL_INT, 16};
    case PixelFormat::RgbaUint:
        return {GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16};
    default:
        return {GL_RGBA, GL_UNSIGNED_BYTE, 4};
    }
}

Bytes readAspect(const Features& features, Size size, Aspect aspect, PixelFormat format) {
    const Transfer transfer = transferOf(aspect, format);
    Bytes pixels(size.area() * transfer.pixelSize);
    const auto read = [&](GLenum type) {
        clearErrors();
        glReadPixels(0, 0, size.width, size.height, transfer.format, type, pixels.data());
        return !raisedError();
    };
    if (read(transfer.type))
        return pixels;
    // NV_read_depth gives a fixed-point depth buffer only as integers.
    if (aspect != Aspect::Depth || !features.es() || !read(GL_UNSIGNED_INT))
        return {};
    for (auto& value : std::span(reinterpret_cast<std::uint32_t*>(pixels.data()), size.area()))
        value = std::bit_cast<std::uint32_t>(static_cast<float>(value / 4294967295.0));
    return pixels;
}

void flipRows(Image& image) {
    const std::size_t row = image.width * bytesPerPixel(image.format);
    std::uint8_t* first = image.pixels.data();
    Bytes spare(row);
    for (std::size_t y = 0; y < image.height / 2; ++y) {
        std::uint8_t* mirrored = first + (image.height - 1 - y) * row;
        std::copy_n(mirrored, row, spare.data());
        std::copy_n(first + y * row, row, mirrored);
        std::copy_n(spare.data(), row, first + y * row);
    }
}

Image depthPicture(Size size, ByteView depths) {
    Image image{GLuint(size.width), GLuint(size.height), PixelFormat::RgbaFloat};
    image.pixels.resize(size.area() * 16);
    for (std::size_t pixel = 0; pixel < size.area(); ++pixel) {
        float depth = 0;
        std::memcpy(&depth, &depths[pixel * sizeof depth], sizeof depth);
        const std::array grey{depth, depth, depth, 1.0F};
        std::memcpy(&image.pixels[pixel * 16], grey.data(), sizeof grey);
    }
    flipRows(image);
    return image;
}

GLenum windowDrawBuffer(const Features& features) {
    if (features.es())
        return GL_BACK;
    const ScopedFramebuffer window(features, GL_DRAW_FRAMEBUFFER, 0);
    const GLenum buffer = getInteger(GL_DRAW_BUFFER);
    if (buffer == GL_FRONT || buffer == GL_FRONT_LEFT)
        return GL_FRONT;
    return buffer == GL_BACK || getInteger(GL_DOUBLEBUFFER) != 0 ? GL_BACK : GL_FRONT;
}

std::optional<Image> readWindow(const Features& features, Size size, GLenum buffer) {
    const PlainReading plain(features);
    const ScopedFramebuffer window(features, GL_READ_FRAMEBUFFER, 0);
    // What a screen shows; deeper windows are compared at this depth too.
    const auto read = [&](GLenum from) {
        return readColor(features, size, from, PixelFormat::Rgba8);
    };
    const ScopedFramebuffer drawing(features, GL_DRAW_FRAMEBUFFER, 0);
    // glReadPixels may give one sample, where a present gives the mean of the stored values.
    if (hasSeparateBindings(features) && getInteger(GL_SAMPLE_BUFFERS) != 0) {
        std::optional<ScopedSwitch> encoding;
        if (features.since(30, never, "GL_EXT_sRGB_write_control"))
            encoding.emplace(GL_FRAMEBUFFER_SRGB, false);
        // ES resolves only into the same format.
        for (const GLenum format : {GL_RGBA8, GL_RGB8, GL_RGB565, GL_SRGB8_ALPHA8})
            if (std::optional<Image> resolved = readResolved(features, size, format, buffer, read))
                return resolved;
    }
    return read(buffer);
}

std::optional<Image> readFramebuffer(const Features& features, GLuint framebuffer) {
    const PlainReading plain(features);
    const ScopedFramebuffer drawing(features, GL_DRAW_FRAMEBUFFER, framebuffer);
    const ScopedFramebuffer reading(features, GL_READ_FRAMEBUFFER, framebuffer);
    const Attachment attachment = firstTarget(features, drawing.target());
    const auto [size, internalFormat] = describeImage(attachment);
    if (size.area() == 0)
        return std::nullopt;
    const bool depth = attachment.point == GL_DEPTH_ATTACHMENT;
    const PixelFormat format = pixelFormatOf(features, attachment.point);
    const auto read = [&, size = size](GLenum point) -> std::optional<Image> {
        if (attachment.point == GL_STENCIL_ATTACHMENT)
            return readStencilPicture(features, size);
        if (!depth)
            return readColor(features, size, point, format);
        const Bytes depths = readAspect(features, size, Aspect::Depth, format);
        return depths.empty() ? std::nullopt : std::optional(depthPicture(size, depths));
    };
    const bool multisampled = getInteger(GL_SAMPLE_BUFFERS) != 0;
    clearErrors();
    return multisampled ? readResolved(features, size, internalFormat, attachment.point, read)
                        : read(attachment.point);
}

} // namespace stillframe::gl
