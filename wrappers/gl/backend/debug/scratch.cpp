#include "wrappers/gl/backend/debug/scratch.h"

#include "wrappers/gl/backend/inspect/image_objects.h"

namespace stillframe::gl {
namespace {

GLenum pointOf(GLenum depthFormat) {
    switch (depthFormat) {
    case GL_DEPTH24_STENCIL8:
    case GL_DEPTH32F_STENCIL8:
        return GL_DEPTH_STENCIL_ATTACHMENT;
    case GL_STENCIL_INDEX8:
        return GL_STENCIL_ATTACHMENT;
    default:
        return GL_DEPTH_ATTACHMENT;
    }
}

template <class Number>
std::array<Number, 4> channelsOf(std::span<const double> color) {
    std::array<Number, 4> channels{};
    std::ranges::transform(color, channels.begin(), [](double one) { return Number(one); });
    return channels;
}

} // namespace

Scratch::Scratch(Size size, GLenum colorFormat, GLuint output, GLenum depthFormat, GLint samples,
                 GLint layers)
    : m_size(size), m_samples(samples), m_layers(layers) {
    glGenFramebuffers(1, &m_framebuffer);
    bind();
    constexpr GLenum none = GL_NONE;
    glDrawBuffers(1, &none);
    glReadBuffer(none);
    if (colorFormat != 0) {
        addColor(output, colorFormat);
        glReadBuffer(GL_COLOR_ATTACHMENT0 + output);
    }
    if (depthFormat != 0)
        addImage(depthFormat, pointOf(depthFormat));
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        throw std::runtime_error("the driver refuses a target that the player needs to look into "
                                 "this draw. Try another driver.");
}

Scratch::~Scratch() {
    glDeleteFramebuffers(1, &m_framebuffer);
    (m_layers != 0 ? glDeleteTextures : glDeleteRenderbuffers)(std::ssize(m_images),
                                                               m_images.data());
}

void Scratch::addImage(GLenum format, GLenum point) {
    GLuint& name = m_images.emplace_back();
    if (m_layers != 0) {
        glGenTextures(1, &name);
        const ScopedTexture bound(GL_TEXTURE_2D_ARRAY, name);
        glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, format, m_size.width, m_size.height, m_layers);
        return glFramebufferTexture(GL_FRAMEBUFFER, point, name, 0);
    }
    const GLint bound = getInteger(GL_RENDERBUFFER_BINDING);
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, m_samples, format, m_size.width,
                                     m_size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, name);
    glBindRenderbuffer(GL_RENDERBUFFER, bound);
}

void Scratch::addColor(GLuint output, GLenum format) {
    bind();
    addImage(format, GL_COLOR_ATTACHMENT0 + output);
    m_formats[output] = format;
    std::vector<GLenum> buffers(m_formats.rbegin()->first + 1, GL_NONE);
    for (const auto& [one, itsFormat] : m_formats)
        buffers[one] = GL_COLOR_ATTACHMENT0 + one;
    glDrawBuffers(std::ssize(buffers), buffers.data());
}

bool Scratch::orientLikeWindow(const Features& features) const {
    if (!features.has("GL_MESA_framebuffer_flip_y"))
        return false;
    bind();
    clearErrors();
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, GL_TRUE);
    return !raisedError();
}

void Scratch::clear(float color) const {
    const ScopedSwitch discard(GL_RASTERIZER_DISCARD, false);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glStencilMask(0xFF);
    for (const auto& [output, format] : m_formats)
        fill(output, std::array<double, 4>{color, color, color, color});
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);
}

void Scratch::fill(GLuint output, std::span<const double> color) const {
    const ScopedSwitch discard(GL_RASTERIZER_DISCARD, false);
    if (m_formats.at(output) == GL_RGBA32I)
        glClearBufferiv(GL_COLOR, GLint(output), channelsOf<GLint>(color).data());
    else if (m_formats.at(output) == GL_RGBA32UI)
        glClearBufferuiv(GL_COLOR, GLint(output), channelsOf<GLuint>(color).data());
    else
        glClearBufferfv(GL_COLOR, GLint(output), channelsOf<GLfloat>(color).data());
}

} // namespace stillframe::gl
