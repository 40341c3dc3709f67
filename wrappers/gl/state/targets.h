// Reading what a framebuffer holds. The wrapper and the player use the same code, so that equal
// contents give equal pictures. Any thread with a context; the context is left as it was found.
#pragma once

#include "protocol/data/image.h"
#include "wrappers/gl/state/driver.h"

namespace stillframe::gl {

struct Size {
    GLsizei width = 0;
    GLsizei height = 0;
    std::size_t area() const { return std::size_t(width) * height; }
    bool operator==(const Size&) const = default;
};

// One image of a framebuffer: what is attached there, or a buffer of the window.
struct Attachment {
    GLenum point = GL_NONE;
    GLenum objectType = GL_NONE; // GL_TEXTURE, GL_RENDERBUFFER or GL_FRAMEBUFFER_DEFAULT
    GLuint name = 0;
    GLint level = 0;
    GLenum face = 0;
    GLint layer = 0;
    bool layered = false;
};

Attachment readAttachment(const Features& features, GLenum target, GLenum point);

// Leaves it bound; the caller deletes it.
GLuint bindNewRenderbuffer(GLenum internalFormat, Size size);

// The target that a texture was made for; 0 if it is no texture.
GLenum findTextureTarget(GLuint texture);
// The size and format of the attached image; empty for a window.
std::pair<Size, GLenum> describeImage(const Attachment& attachment);

// The form that keeps the values of a colour image of the read framebuffer.
protocol::PixelFormat pixelFormatOf(const Features& features, GLenum point);

struct Transfer {
    GLenum format;
    GLenum type;
    std::size_t pixelSize;
};
Transfer transferOf(Aspect aspect, protocol::PixelFormat format);

// The read buffer's pixels, rows from the bottom. Needs a PlainReading. Empty on an error.
Bytes readAspect(const Features& features, Size size, Aspect aspect, protocol::PixelFormat format);

void flipRows(protocol::Image& image);
// One float for each pixel, as a grey picture with rows from the top.
protocol::Image depthPicture(Size size, ByteView depths);

// The picture in a buffer of the read surface, such as GL_BACK.
std::optional<protocol::Image> readWindow(const Features& features, Size size, GLenum buffer);
// The first colour target of a framebuffer object, or else its depth or its stencil.
std::optional<protocol::Image> readFramebuffer(const Features& features, GLuint framebuffer);

// The window's buffer that draws go to, or would if it were bound.
GLenum windowDrawBuffer(const Features& features);

// Binds a framebuffer to GL_READ_FRAMEBUFFER or GL_DRAW_FRAMEBUFFER for a while.
class ScopedFramebuffer {
public:
    ScopedFramebuffer(const Features& features, GLenum target, GLuint framebuffer);
    ~ScopedFramebuffer();
    ScopedFramebuffer(const ScopedFramebuffer&) = delete;
    ScopedFramebuffer& operator=(const ScopedFramebuffer&) = delete;

    GLenum target() const { return m_target; }

private:
    GLenum m_target;
    GLuint m_was;
    GLuint m_framebuffer;
};

} // namespace stillframe::gl
