#include "wrappers/gl/state/blitter.h"

#include <fmt/format.h>

namespace stillframe::gl {
namespace {

using protocol::PixelFormat;

constexpr const char* coveringTriangle = R"(
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); })";

GLenum attachmentPoint(Aspect aspect) {
    constexpr GLenum points[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT};
    return points[static_cast<int>(aspect)];
}

GLenum storageOf(PixelFormat format) {
    constexpr GLenum formats[] = {GL_RGBA8, GL_RGBA32F, GL_RGBA32I, GL_RGBA32UI};
    return formats[static_cast<int>(format)];
}

// Depth and stencil travel as the red channel of a colour image.
struct Carrier {
    PixelFormat kind;
    GLenum internalFormat;
    Transfer transfer;
};

Carrier carrierOf(Aspect aspect, PixelFormat format) {
    if (aspect == Aspect::Depth)
        return {PixelFormat::RgbaFloat, GL_R32F, {GL_RED, GL_FLOAT, 4}};
    if (aspect == Aspect::Stencil)
        return {PixelFormat::RgbaUint, GL_R8UI, {GL_RED_INTEGER, GL_UNSIGNED_BYTE, 1}};
    return {format, storageOf(format), transferOf(aspect, format)};
}

// A texture of our own, bound while it lives.
class Scratch {
public:
    explicit Scratch(GLenum target) {
        glGenTextures(1, &m_name);
        glBindTexture(target, m_name);
        if (target == GL_TEXTURE_2D) {
            glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
            glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        }
    }
    ~Scratch() { glDeleteTextures(1, &m_name); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    GLuint name() const { return m_name; }

private:
    GLuint m_name = 0;
};

void setUniform(const char* name, GLint value) {
    glUniform1i(glGetUniformLocation(getInteger(GL_CURRENT_PROGRAM), name), value);
}

} // namespace

void attach(const ImageRef& image, GLenum point) {
    switch (image.target) {
    case GL_RENDERBUFFER:
        return glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, image.name);
    case GL_TEXTURE_1D:
        return glFramebufferTexture1D(GL_FRAMEBUFFER, point, image.target, image.name, image.level);
    case GL_TEXTURE_2D:
    case GL_TEXTURE_RECTANGLE:
    case GL_TEXTURE_2D_MULTISAMPLE:
        return glFramebufferTexture2D(GL_FRAMEBUFFER, point, image.target, image.name, image.level);
    case GL_TEXTURE_CUBE_MAP:
        return glFramebufferTexture2D(GL_FRAMEBUFFER, point,
                                      GL_TEXTURE_CUBE_MAP_POSITIVE_X + image.layer, image.name,
                                      image.level);
    default:
        return glFramebufferTextureLayer(GL_FRAMEBUFFER, point, image.name, image.level,
                                         image.layer);
    }
}

GLuint compileShader(GLenum type, const std::string& source) {
    const GLuint shader = glCreateShader(type);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    return shader;
}

GLuint buildProgram(const std::vector<std::pair<GLenum, std::string>>& shaders) {
    const GLuint program = glCreateProgram();
    std::string log;
    for (const auto& [type, source] : shaders) {
        const GLuint shader = compileShader(type, source);
        log += queryText(4096, glGetShaderInfoLog, shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    if (query(glGetProgramiv, program, GL_LINK_STATUS) == GL_FALSE) {
        log += queryText(4096, glGetProgramInfoLog, program);
        glDeleteProgram(program);
        throw std::runtime_error("the driver refuses one of Stillframe's own shaders: " + log);
    }
    return program;
}

ImageFormat renderbufferFormat(GLuint renderbuffer) {
    const GLint before = getInteger(GL_RENDERBUFFER_BINDING);
    const ScopeExit rebind([&] { glBindRenderbuffer(GL_RENDERBUFFER, before); });
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    const auto get = [](GLenum pname) {
        return query(glGetRenderbufferParameteriv, GL_RENDERBUFFER, pname);
    };
    return {{get(GL_RENDERBUFFER_WIDTH), get(GL_RENDERBUFFER_HEIGHT)},
            GLenum(get(GL_RENDERBUFFER_INTERNAL_FORMAT)),
            get(GL_RENDERBUFFER_SAMPLES)};
}

Blitter::Blitter(Features features)
    : m_features(std::move(features)),
      m_glsl(10 * versionIn(getString(GL_SHADING_LANGUAGE_VERSION))) {
    glGenFramebuffers(1, &m_framebuffer);
    glGenVertexArrays(1, &m_vertexArray);
    glBindVertexArray(m_vertexArray);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glDisable(GL_DITHER);
    glDisable(GL_FRAMEBUFFER_SRGB);
    if (!m_features.es())
        glClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
    clearErrors();
}

Blitter::~Blitter() {
    glUseProgram(0);
    for (const auto& [source, program] : m_programs)
        glDeleteProgram(program);
    glDeleteFramebuffers(1, &m_framebuffer);
    glDeleteVertexArrays(1, &m_vertexArray);
}

bool Blitter::select(const ImageRef& image, Aspect aspect) {
    m_image = image;
    m_aspect = aspect;
    clearErrors();
    glBindFramebuffer(GL_FRAMEBUFFER, m_framebuffer);
    for (const Aspect any : {Aspect::Color, Aspect::Depth, Aspect::Stencil})
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachmentPoint(any), GL_RENDERBUFFER, 0);
    if (image.name == 0) {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        return true;
    }
    if (image.target == GL_RENDERBUFFER)
        m_renderbuffers.insert(image.name);
    const GLenum buffer = aspect == Aspect::Color ? GL_COLOR_ATTACHMENT0 : GL_NONE;
    glDrawBuffers(1, &buffer);
    glReadBuffer(buffer);
    const auto complete = [] {
        return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE &&
               !raisedError();
    };
    // Some drivers take a packed image only for both aspects at once.
    if (aspect != Aspect::Color) {
        attach(image, GL_DEPTH_STENCIL_ATTACHMENT);
        if (complete())
            return true;
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 0);
        clearErrors();
    }
    attach(image, attachmentPoint(aspect));
    return complete();
}

PixelFormat Blitter::pixelFormat() const {
    return m_image.name == 0 || m_aspect != Aspect::Color
               ? PixelFormat::Rgba8
               : pixelFormatOf(m_features, GL_COLOR_ATTACHMENT0);
}

std::string Blitter::header() const {
    if (m_features.es())
        return fmt::format("#version {} es\nprecision highp float;\nprecision highp int;\n",
                           std::min(m_glsl, 310));
    return fmt::format("#version {}\n{}", std::min(m_glsl, 150),
                       m_glsl < 150 ? "#extension GL_ARB_texture_multisample : enable\n" : "");
}

void Blitter::use(const std::string& fragmentBody, PixelFormat format, bool multisampled) {
    constexpr const char* prefixes[] = {"", "", "i", "u"}; // by format
    const std::string version = header();
    const std::string source = fmt::format(
        "{0}uniform highp {1}sampler2D{2} image;\nuniform int which;\nout {1}vec4 result;\n"
        "void main() {{\nivec2 at = ivec2(gl_FragCoord.xy);\n{3}\n}}",
        version, prefixes[static_cast<int>(format)], multisampled ? "MS" : "", fragmentBody);
    GLuint& program = m_programs[source];
    if (program == 0)
        program = buildProgram(
            {{GL_VERTEX_SHADER, version + coveringTriangle}, {GL_FRAGMENT_SHADER, source}});
    glUseProgram(program);
}

std::vector<Bytes> Blitter::read(const ImageFormat& format) {
    if (format.samples > 0)
        return readSamples(format);
    Bytes pixels = readAspect(m_features, format.size, m_aspect, pixelFormat());
    if (pixels.empty())
        return {};
    return {std::move(pixels)};
}

std::vector<Bytes> Blitter::readSamples(const ImageFormat& format) {
    const auto [width, height] = format.size;
    const Carrier carrier = carrierOf(m_aspect, pixelFormat());
    const ImageRef source = m_image;
    const Aspect aspect = m_aspect;
    const ScopeExit reselect([&] { select(source, aspect); });
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    const ScopeExit deleteFramebuffer([&] { glDeleteFramebuffers(1, &framebuffer); });

    // A copy has none of the original's swizzles, and no sRGB decoding.
    const Scratch copy(GL_TEXTURE_2D_MULTISAMPLE);
    const bool srgb = format.internalFormat == GL_SRGB8_ALPHA8 || format.internalFormat == GL_SRGB8;
    const GLenum copyFormat = srgb ? GL_RGBA8 : format.internalFormat;
    (m_features.es() ? glTexStorage2DMultisample : glTexImage2DMultisample)(
        GL_TEXTURE_2D_MULTISAMPLE, format.samples, copyFormat, width, height, GL_TRUE);
    if (m_features.es() && source.name != 0) {
        // ES cannot blit into a multisampled image.
        glCopyImageSubData(source.name, source.target, 0, 0, 0, source.layer, copy.name(),
                           GL_TEXTURE_2D_MULTISAMPLE, 0, 0, 0, 0, width, height, 1);
    } else {
        constexpr GLbitfield bits[] = {GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT,
                                       GL_STENCIL_BUFFER_BIT};
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
        const auto attachCopy = [&](GLuint name) {
            glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachmentPoint(aspect),
                                   GL_TEXTURE_2D_MULTISAMPLE, name, 0);
        };
        attachCopy(copy.name());
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, bits[static_cast<int>(aspect)],
                          GL_NEAREST);
        attachCopy(0);
    }
    if (aspect == Aspect::Stencil)
        glTexParameteri(GL_TEXTURE_2D_MULTISAMPLE, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);

    const Scratch plain(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GLint(carrier.internalFormat), width, height, 0,
                 carrier.transfer.format, carrier.transfer.type, nullptr);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach({GL_TEXTURE_2D, plain.name()}, GL_COLOR_ATTACHMENT0);
    glBindTexture(GL_TEXTURE_2D, 0);
    glViewport(0, 0, width, height);
    use("result = texelFetch(image, at, which);", carrier.kind, true);
    std::vector<Bytes> samples(format.samples);
    for (GLint sample = 0; sample < format.samples; ++sample) {
        setUniform("which", sample);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        samples[sample].resize(format.size.area() * carrier.transfer.pixelSize);
        glReadPixels(0, 0, width, height, carrier.transfer.format, carrier.transfer.type,
                     samples[sample].data());
    }
    return raisedError() ? std::vector<Bytes>() : samples;
}

// For a driver whose shaders can fetch no texel.
void Blitter::drawPixels(Size size, PixelFormat format, ByteView pixels) const {
    const Transfer as = transferOf(m_aspect, format);
    const Size given = pixels.size() == as.pixelSize ? Size{1, 1} : size;
    const bool color = m_aspect == Aspect::Color;
    const ScopedSwitch test(GL_DEPTH_TEST, m_aspect == Aspect::Depth);
    glDepthFunc(GL_ALWAYS);
    glColorMask(color, color, color, color);
    glWindowPos2i(0, 0);
    glPixelZoom(GLfloat(size.width) / GLfloat(given.width),
                GLfloat(size.height) / GLfloat(given.height));
    glDrawPixels(given.width, given.height, as.format, as.type, pixels.data());
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void Blitter::paint(Size size, GLint sample, PixelFormat format, ByteView pixels) {
    if (m_glsl < 130 && m_features.legacy())
        return drawPixels(size, format, pixels);
    const Carrier carrier = carrierOf(m_aspect, format);
    const Size given = pixels.size() == carrier.transfer.pixelSize ? Size{1, 1} : size;
    const Scratch source(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GLint(carrier.internalFormat), given.width, given.height, 0,
                 carrier.transfer.format, carrier.transfer.type, pixels.data());
    glViewport(0, 0, size.width, size.height);
    const ScopedSwitch masking(GL_SAMPLE_MASK, sample >= 0);
    if (sample >= 0)
        glSampleMaski(0, 1U << (sample % 32));
    const bool color = m_aspect == Aspect::Color;
    glColorMask(color, color, color, color);
    const std::string texel = "texelFetch(image, min(at, textureSize(image, 0) - 1), 0)";
    if (m_aspect == Aspect::Stencil) {
        // A shader cannot write stencil, so each bit is a pass of its own.
        const ScopedSwitch test(GL_STENCIL_TEST, true);
        use("if (which != 0 && (int(" + texel + ".r) & which) == 0) discard;", carrier.kind, false);
        glStencilOp(GL_REPLACE, GL_REPLACE, GL_REPLACE);
        GLint used = 0;
        for (const std::uint8_t value : pixels)
            used |= value;
        for (GLint bit = 0; bit <= used; bit = std::max(bit * 2, 1)) {
            glStencilFunc(GL_ALWAYS, bit, 0xFF);
            glStencilMask(bit == 0 ? 0xFF : bit);
            setUniform("which", bit);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        glStencilMask(0xFF);
    } else {
        const ScopedSwitch test(GL_DEPTH_TEST, !color);
        glDepthFunc(GL_ALWAYS);
        use(color ? "result = " + texel + ";" : "gl_FragDepth = " + texel + ".r;", carrier.kind,
            false);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

} // namespace stillframe::gl
