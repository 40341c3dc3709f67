#include "wrappers/gl/state/true_values.h"

#include <algorithm>
#include <cmath>

namespace stillframe::gl {

UnclampedColors::UnclampedColors(const Features& features)
    : m_clamping(features.legacy() ? getInteger(GL_CLAMP_FRAGMENT_COLOR) : GL_FALSE) {
    if (m_clamping != GL_FALSE)
        glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FALSE);
}

UnclampedColors::~UnclampedColors() {
    if (m_clamping != GL_FALSE)
        glClampColor(GL_CLAMP_FRAGMENT_COLOR, m_clamping);
}

UnclampedStencil::UnclampedStencil(const Features& features) {
    if (!features.since(30, 30, "GL_ARB_framebuffer_object") ||
        (getInteger(GL_STENCIL_REF) != 0 && getInteger(GL_STENCIL_BACK_REF) != 0))
        return;
    const GLint before = getInteger(GL_RENDERBUFFER_BINDING);
    m_renderbuffer = bindNewRenderbuffer(GL_DEPTH24_STENCIL8, {1, 1});
    glBindRenderbuffer(GL_RENDERBUFFER, before);
    glGenFramebuffers(1, &m_framebuffer);
    m_bound.emplace(features, GL_DRAW_FRAMEBUFFER, m_framebuffer);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                              m_renderbuffer);
    constexpr GLenum none = GL_NONE;
    glDrawBuffers(1, &none);
    glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
}

UnclampedStencil::~UnclampedStencil() {
    if (!m_bound)
        return;
    m_bound.reset();
    glDeleteFramebuffers(1, &m_framebuffer);
    glDeleteRenderbuffers(1, &m_renderbuffer);
}

bool looksLikeIntegers(const std::array<GLfloat, 4>& values) {
    return std::ranges::any_of(values, [](GLfloat one) {
        return std::isnan(one) || std::fpclassify(one) == FP_SUBNORMAL;
    });
}

} // namespace stillframe::gl
