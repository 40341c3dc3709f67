// Moving exact values in and out of images that only a shader can reach: renderbuffers, windows
// and single samples. It takes over the current context, which must be one of our own.
#pragma once

#include "wrappers/gl/state/targets.h"

#include <map>
#include <set>

namespace stillframe::gl {

// Compiled or not; the caller deletes it.
GLuint compileShader(GLenum type, const std::string& source);
// Links shaders of these types and sources. Throws with the driver's log.
GLuint buildProgram(const std::vector<std::pair<GLenum, std::string>>& shaders);

// A renderbuffer, one layer of a texture, or with no name the window.
struct ImageRef {
    GLenum target = 0; // GL_RENDERBUFFER or the texture's
    GLuint name = 0;
    GLint level = 0;
    GLint layer = 0; // or the face of a cube map
};

struct ImageFormat {
    Size size;
    GLenum internalFormat = 0;
    GLint samples = 0;
};

ImageFormat renderbufferFormat(GLuint renderbuffer);
// To the bound framebuffer.
void attach(const ImageRef& image, GLenum point);

class Blitter {
public:
    explicit Blitter(Features features);
    ~Blitter();
    Blitter(const Blitter&) = delete;
    Blitter& operator=(const Blitter&) = delete;

    const Features& features() const { return m_features; }

    // Binds the image for drawing and reading. False if it lacks that aspect or cannot be attached.
    bool select(const ImageRef& image, Aspect aspect);
    protocol::PixelFormat pixelFormat() const;
    const std::set<GLuint>& selectedRenderbuffers() const { return m_renderbuffers; } // so far

    // Of the selected image, with rows from the bottom: one entry for each sample, or one if it is
    // not multisampled. Empty on an error.
    std::vector<Bytes> read(const ImageFormat& format);
    // A single pixel fills the image; sample -1 stands for all.
    void paint(Size size, GLint sample, protocol::PixelFormat format, ByteView pixels);

private:
    std::vector<Bytes> readSamples(const ImageFormat& format);
    void drawPixels(Size size, protocol::PixelFormat format, ByteView pixels) const;
    std::string header() const;
    void use(const std::string& fragmentBody, protocol::PixelFormat format, bool multisampled);

    Features m_features;
    int m_glsl = 0; // 140 for 1.40
    GLuint m_framebuffer = 0;
    GLuint m_vertexArray = 0;
    ImageRef m_image;
    Aspect m_aspect = Aspect::Color;
    std::map<std::string, GLuint> m_programs;
    std::set<GLuint> m_renderbuffers;
};

} // namespace stillframe::gl
