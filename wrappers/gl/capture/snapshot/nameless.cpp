// Objects that were deleted, but live on in a vertex array, a framebuffer or a buffer texture.
#include "wrappers/gl/capture/snapshot/snapshot.h"
#include "wrappers/gl/state/pixel_store.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

void writeOldName(CallBuffer& out, const Features& features, GLenum identifier, GLuint standIn,
                  NameClass nameClass, GLuint name) {
    const std::string label = fmt::format("deleted {} {}", nameOf(nameClass), name);
    if (features.since(43, 32, "GL_KHR_debug"))
        out.add(Id::glObjectLabel, identifier, standIn, label.size(), label);
}

// A texture may have a format that says no size, and in ES a renderbuffer may not.
GLenum sized(GLenum format) {
    switch (format) {
    case GL_RGBA:
    case GL_BGRA:
        return GL_RGBA8;
    case GL_RGB:
        return GL_RGB8;
    case GL_DEPTH_COMPONENT:
        return GL_DEPTH_COMPONENT24;
    case GL_DEPTH_STENCIL:
        return GL_DEPTH24_STENCIL8;
    default:
        return format;
    }
}

} // namespace

void writeNamelessBuffers(Snapshot& out, Context& context) {
    if (context.holders.buffers().empty())
        return;
    const Features& features = context.features();
    const ScopeExit rebind(
        [before = getInteger(GL_VERTEX_ARRAY_BINDING)] { glBindVertexArray(before); });
    for (const auto& buffer : context.holders.buffers()) {
        if (buffer.use_count() == 1)
            continue;
        glBindVertexArray(buffer->keeper);
        const GLint64 size = boundBufferSize(features, GL_ELEMENT_ARRAY_BUFFER);
        out.section(context.group->id, NameClass::Buffer, buffer->standIn, SectionPart::Storage);
        out.add(Id::glBindBuffer, GL_ARRAY_BUFFER, buffer->standIn);
        out.add(Id::glBufferData, GL_ARRAY_BUFFER, size, 0, GL_STATIC_DRAW);
        writeOldName(out, features, GL_BUFFER, buffer->standIn, NameClass::Buffer, buffer->oldName);
        writeBufferContents(out, features, GL_ELEMENT_ARRAY_BUFFER, buffer->standIn, size);
    }
}

GLuint Snapshot::lostBuffer(std::uint32_t group, GLuint name) {
    // Its size is not known, and a driver need not survive a read past the end.
    constexpr GLint64 room = 4 << 20;
    GLuint& standIn = m_lostBuffers[name];
    if (standIn != 0)
        return standIn;
    standIn = newStandInName();
    section(group, NameClass::Buffer, standIn, SectionPart::Storage);
    add(Id::glBindBuffer, GL_ARRAY_BUFFER, standIn);
    add(Id::glBufferData, GL_ARRAY_BUFFER, room, 0, GL_STATIC_DRAW);
    missing(NameClass::Buffer, standIn,
            fmt::format("it was buffer {}, until glDeleteBuffers in another context", name));
    return standIn;
}

void writeNamelessImage(Snapshot& out, Context& context, GLenum point, const AttachedImage& image,
                        bool isNew) {
    const Features& features = context.features();
    const auto [size, format, samples] = image.format;
    out.section(context.group->id, NameClass::Renderbuffer, image.standIn, SectionPart::Storage);
    if (isNew) {
        out.add(Id::glBindRenderbuffer, GL_RENDERBUFFER, image.standIn);
        out.add(Id::glRenderbufferStorageMultisample, GL_RENDERBUFFER, samples, sized(format),
                size.width, size.height);
        writeOldName(out, features, GL_RENDERBUFFER, image.standIn, image.nameClass, image.name);
    }
    Aspect aspect = point == GL_DEPTH_ATTACHMENT ? Aspect::Depth : Aspect::Color;
    if (point == GL_STENCIL_ATTACHMENT)
        aspect = Aspect::Stencil;
    const bool color = aspect == Aspect::Color;
    const PlainReading plain(features);
    const ScopeExit reselect([before = getInteger(GL_READ_BUFFER)] { glReadBuffer(before); });
    glReadBuffer(color ? point : GL_NONE);
    const auto pixelFormat = color ? pixelFormatOf(features, point) : protocol::PixelFormat::Rgba8;
    const Bytes pixels = samples == 0 ? readAspect(features, size, aspect, pixelFormat) : Bytes();
    if (pixels.empty())
        return out.missing(NameClass::Renderbuffer, image.standIn,
                           "it was deleted, and cannot be read through its framebuffer");
    out.add(Id::sfPaint, NameClass::Renderbuffer, image.standIn, 0, aspect, -1, pixelFormat,
            size.width, size.height, pixels.size(), pixels);
}

} // namespace stillframe::gl
