// Renderbuffers and windows, whose contents only drawing can restore.
#include "wrappers/gl/capture/snapshot/snapshot.h"

#include <algorithm>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

// One pixel is enough for an image that was only cleared.
ByteView shortened(const Bytes& pixels, std::size_t pixelSize) {
    const bool even = std::equal(pixels.begin() + pixelSize, pixels.end(), pixels.begin());
    return ByteView(pixels).first(even ? pixelSize : pixels.size());
}

GLenum windowFormat(const SurfaceLayout& surface, Aspect aspect) {
    if (aspect != Aspect::Color) {
        if (surface.stencilBits != 0)
            return GL_DEPTH24_STENCIL8;
        return surface.depthBits == 16   ? GL_DEPTH_COMPONENT16
               : surface.depthBits == 24 ? GL_DEPTH_COMPONENT24
                                         : GL_DEPTH_COMPONENT32;
    }
    return surface.redBits == 5 ? GL_RGB565 : surface.alphaBits != 0 ? GL_RGBA8 : GL_RGB8;
}

} // namespace

bool writePaints(CallBuffer& out, Blitter& blitter, NameClass nameClass, GLuint object,
                 const ImageRef& image, const ImageFormat& format, Aspect aspect) {
    if (format.size.area() == 0 || !blitter.select(image, aspect))
        return true;
    const protocol::PixelFormat pixelFormat = blitter.pixelFormat();
    const std::vector<Bytes> samples = blitter.read(format);
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        if (sample != 0 && samples[sample] == samples[0])
            continue;
        const ByteView pixels =
            shortened(samples[sample], transferOf(aspect, pixelFormat).pixelSize);
        out.add(Id::sfPaint, nameClass, object, image.layer, aspect,
                sample == 0 ? -1 : GLint(sample), pixelFormat, format.size.width,
                format.size.height, pixels.size(), pixels);
    }
    return !samples.empty();
}

void writeRenderbuffer(Snapshot& out, Blitter& blitter, GLuint name) {
    const ImageFormat format = renderbufferFormat(name);
    out.add(Id::glBindRenderbuffer, GL_RENDERBUFFER, name);
    if (format.samples > 0)
        out.add(Id::glRenderbufferStorageMultisample, GL_RENDERBUFFER, format.samples,
                format.internalFormat, format.size.width, format.size.height);
    else if (format.size.area() > 0)
        out.add(Id::glRenderbufferStorage, GL_RENDERBUFFER, format.internalFormat,
                format.size.width, format.size.height);
    for (const Aspect aspect : {Aspect::Color, Aspect::Depth, Aspect::Stencil})
        if (!writePaints(out, blitter, NameClass::Renderbuffer, name, {GL_RENDERBUFFER, name},
                         format, aspect))
            out.missing(NameClass::Renderbuffer, name,
                        "this driver offers no way to read " + enumName(format.internalFormat));
}

void writeRenderbuffers(Snapshot& out, const SharedSource& source) {
    for (const GLuint name : source.group.names[int(NameClass::Renderbuffer)].list()) {
        if (!glIsRenderbuffer(name))
            continue;
        out.section(source.group.id, NameClass::Renderbuffer, name, SectionPart::Storage);
        writeRenderbuffer(out, source.blitter, name);
        writeLabel(out, source.features(), GL_RENDERBUFFER, name);
    }
}

SurfaceLayout describeSurface(const Features& features, std::uint32_t id, Size size,
                              GLenum buffer) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    const GLenum color = features.es() ? GL_BACK : buffer == GL_BACK ? GL_BACK_LEFT : GL_FRONT_LEFT;
    const auto get = [](GLenum point, GLenum pname) {
        return GLuint(query(glGetFramebufferAttachmentParameteriv, GL_FRAMEBUFFER, point, pname));
    };
    const auto bits = [&](GLenum point, GLenum pname, GLenum oldName) {
        return features.profile == Profile::Core ? get(point, pname) : GLuint(getInteger(oldName));
    };
    const SurfaceLayout surface{
        id,
        GLuint(size.width),
        GLuint(size.height),
        bits(color, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE, GL_RED_BITS),
        bits(color, GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE, GL_GREEN_BITS),
        bits(color, GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE, GL_BLUE_BITS),
        bits(color, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE, GL_ALPHA_BITS),
        bits(GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE, GL_DEPTH_BITS),
        bits(GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE, GL_STENCIL_BITS),
        GLuint(getInteger(GL_SAMPLES)),
        get(color, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB,
        get(color, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT};
    clearErrors();
    return surface;
}

void writeSurface(CallBuffer& out, Blitter& blitter, const SurfaceLayout& surface, GLenum buffer) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glReadBuffer(buffer);
    const std::array present{true, surface.depthBits != 0, surface.stencilBits != 0};
    for (const Aspect aspect : {Aspect::Color, Aspect::Depth, Aspect::Stencil}) {
        ImageFormat format{{GLsizei(surface.width), GLsizei(surface.height)},
                           windowFormat(surface, aspect),
                           GLint(surface.samples)};
        const auto write = [&] {
            return writePaints(out, blitter, NameClass::Surface, surface.id, {}, format, aspect);
        };
        if (!present[int(aspect)] || write())
            continue;
        format.samples = 0;
        constexpr std::array names{"colour", "depth", "stencil"};
        out.add(Id::sfDoubt,
                fmt::format(
                    fmt::runtime(surface.samples > 0 && write()
                                     ? "Only one {} value for each pixel of the window could "
                                       "be read at the frame's start, not one for each sample."
                                     : "The window's {} could not be read at the frame's start."),
                    names[int(aspect)]) +
                    " That matters only if the frame does not clear it.");
    }
}

} // namespace stillframe::gl
