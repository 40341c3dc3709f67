#include "tests/programs/harness/drawing.h"

#include <cstdio>

namespace stillframe::programs {

const char* const quadVertexSource = R"(
    out vec2 uv;
    void main() {
        uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
        gl_Position = vec4(uv * 2.0 - 1.0, 0, 1);
    })";

std::string withVersion(const std::string& source) {
    if (source.starts_with("#version"))
        return source;
    switch (currentApi()) {
    case Api::Compatibility:
        return "#version 450 compatibility\n" + source;
    case Api::Core:
        return "#version 450 core\n" + source;
    case Api::Es2:
        return "#version 100\nprecision highp float;\n" + source;
    default:
        return "#version 320 es\nprecision highp float;\nprecision highp int;\n" + source;
    }
}

GLuint compile(GLenum type, const std::string& source) {
    const std::string whole = withVersion(source);
    const char* text = whole.c_str();
    const GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[2048] = {};
        glGetShaderInfoLog(shader, sizeof log, nullptr, log);
        std::fprintf(stderr, "%s\n%s\n", text, log);
    }
    expect(compiled, "the shader to compile");
    return shader;
}

GLuint attach(std::initializer_list<Stage> stages) {
    const GLuint name = glCreateProgram();
    for (const Stage& stage : stages)
        glAttachShader(name, compile(stage.type, stage.source));
    return name;
}

GLuint link(GLuint program) {
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[2048] = {};
        glGetProgramInfoLog(program, sizeof log, nullptr, log);
        std::fprintf(stderr, "%s\n", log);
    }
    expect(linked, "the program to link");
    return program;
}

GLuint use(GLuint program) {
    glUseProgram(program);
    return program;
}

GLint uniform(const char* name) {
    GLint current = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &current);
    const GLint location = glGetUniformLocation(current, name);
    expect(location >= 0, "the uniform to be active");
    return location;
}

GLuint quadProgram(const std::string& fragment) {
    newVertexArray();
    return program(
        {{GL_VERTEX_SHADER, quadVertexSource},
         {GL_FRAGMENT_SHADER, "in vec2 uv;\nlayout(location = 0) out vec4 color;\n" + fragment}});
}

GLuint texturedQuadProgram() {
    return quadProgram("uniform sampler2D image; void main() { color = texture(image, uv); }");
}

GLuint colorQuadProgram() {
    newVertexArray();
    return program({{GL_VERTEX_SHADER, R"(
        layout(location = 1) uniform float depth;
        void main() {
            gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0, depth, 1);
        })"},
                    {GL_FRAGMENT_SHADER, R"(
        layout(location = 0) uniform vec4 tint;
        out vec4 color;
        void main() { color = tint; })"}});
}

void drawQuad() {
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

GLuint vertexColorProgram() {
    return program(
        {{GL_VERTEX_SHADER, R"(
        layout(location = 0) in vec4 position;
        layout(location = 1) in vec4 tint;
        out vec4 shade;
        void main() {
            shade = tint;
            gl_Position = position + vec4(0.1 * float(gl_InstanceID), 0, 0, 0);
        })"},
         {GL_FRAGMENT_SHADER, "in vec4 shade; out vec4 color; void main() { color = shade; }"}});
}

void clearBackground(int frame) {
    glClearColor(0.1F, 0.1F, 0.2F + phase(frame) / 2, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void cell(int index, int columns) {
    const int size = surfaceSize / columns;
    glViewport(index % columns * size + 1, index / columns * size + 1, size - 2, size - 2);
}

void wholeSurface() {
    glViewport(0, 0, surfaceSize, surfaceSize);
}

float phase(int frame) {
    return static_cast<float>(frame % 16) / 16;
}

std::vector<std::uint8_t> noise(std::size_t size, std::uint32_t seed) {
    std::vector<std::uint8_t> bytes(size);
    std::uint64_t state = (seed + 1) * 0x9e3779b97f4a7c15;
    for (std::uint8_t& byte : bytes) {
        state = state * 6364136223846793005 + 1442695040888963407;
        byte = state >> 56;
    }
    return bytes;
}

GLuint newVertexArray() {
    GLuint name = 0;
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    return name;
}

GLuint newBuffer(GLenum target, std::size_t size, const void* data, GLenum usage) {
    GLuint name = 0;
    glGenBuffers(1, &name);
    glBindBuffer(target, name);
    glBufferData(target, static_cast<GLsizeiptr>(size), data, usage);
    return name;
}

GLuint newTexture(GLenum target) {
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(target, name);
    if (target != GL_TEXTURE_BUFFER && target != GL_TEXTURE_2D_MULTISAMPLE &&
        target != GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    return name;
}

GLuint noiseTexture(std::uint32_t seed, int size) {
    const GLuint name = newTexture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, currentApi() == Api::Es2 ? GL_RGBA : GL_RGBA8, size, size, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, noise(size * size * 4, seed).data());
    return name;
}

GLuint newFramebuffer() {
    GLuint name = 0;
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    return name;
}

GLuint attachRenderbuffer(GLenum attachment, GLenum format, int samples) {
    GLuint name = 0;
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    if (samples == 0)
        glRenderbufferStorage(GL_RENDERBUFFER, format, surfaceSize, surfaceSize);
    else
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, surfaceSize,
                                         surfaceSize);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, name);
    return name;
}

GLuint attachTexture(GLenum attachment, GLenum format) {
    const GLuint name = newTexture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, surfaceSize, surfaceSize);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, name, 0);
    return name;
}

void expectComplete() {
    expect(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE,
           "a complete framebuffer");
}

} // namespace stillframe::programs
