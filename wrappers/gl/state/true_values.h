// Some getters give a value as it would be used just now, and not as it was set. While one of these
// lives they give what was set. Any thread with a context.
#pragma once

#include "wrappers/gl/state/targets.h"

namespace stillframe::gl {

// While fragments are clamped, so is each colour that is asked for.
class UnclampedColors {
public:
    explicit UnclampedColors(const Features& features);
    ~UnclampedColors();
    UnclampedColors(const UnclampedColors&) = delete;
    UnclampedColors& operator=(const UnclampedColors&) = delete;

    // The program's GL_CLAMP_FRAGMENT_COLOR.
    GLint clamping() const { return m_clamping; }

private:
    GLint m_clamping;
};

// The stencil reference is clamped to what the bound framebuffer can hold, which may be nothing.
class UnclampedStencil {
public:
    explicit UnclampedStencil(const Features& features);
    ~UnclampedStencil();

private:
    GLuint m_framebuffer = 0;
    GLuint m_renderbuffer = 0;
    std::optional<ScopedFramebuffer> m_bound;
};

// GL does not say whether four values were given as integers. Bits that make no ordinary float
// were.
bool looksLikeIntegers(const std::array<GLfloat, 4>& values);

} // namespace stillframe::gl
