// A framebuffer of our own, to run a draw into. The player's thread.
#pragma once

#include "wrappers/gl/state/targets.h"

#include <map>

namespace stillframe::gl {

// It is bound for drawing and reading when made, and must end in the context that made it.
class Scratch {
public:
    // A format of 0 leaves that part out. The colour takes the shader's output of that number.
    // With layers, it has no samples.
    Scratch(Size size, GLenum colorFormat, GLuint output, GLenum depthFormat, GLint samples = 0,
            GLint layers = 0);
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    void addColor(GLuint output, GLenum format);
    void bind() const { glBindFramebuffer(GL_FRAMEBUFFER, m_framebuffer); }
    GLuint framebuffer() const { return m_framebuffer; }
    // A driver may rasterize a window upside down, which changes how it rounds. True if so.
    bool orientLikeWindow(const Features& features) const;
    GLuint colorRenderbuffer() const { return m_images.front(); }

    // Both are within the scissor. The first sets the depth to 1 and the stencil to 0, and leaves
    // all writes enabled.
    void clear(float color = 0) const;
    void fill(GLuint output, std::span<const double> color) const;

private:
    void addImage(GLenum format, GLenum point);

    Size m_size;
    GLint m_samples;
    GLint m_layers;
    GLuint m_framebuffer = 0;
    std::vector<GLuint> m_images;       // textures if there are layers, or else renderbuffers
    std::map<GLuint, GLenum> m_formats; // by output
};

} // namespace stillframe::gl
