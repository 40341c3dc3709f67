// Textures that shaders reach by their handles, in each place that can hold one. It needs
// ARB_bindless_texture, which llvmpipe lacks.
#include "tests/programs/harness/drawing.h"

#include <EGL/egl.h>
#include <array>

namespace stillframe::programs {
namespace {

// libOpenGL exports no extension's functions.
#define EXTENSION(name) reinterpret_cast<decltype(&(name))>(eglGetProcAddress(#name))

GLuint64 resident(GLuint64 handle) {
    EXTENSION(glMakeTextureHandleResidentARB)(handle);
    return handle;
}

GLuint64 handleOf(GLuint texture) {
    return resident(EXTENSION(glGetTextureHandleARB)(texture));
}

GLuint bindlessProgram(const std::string& text) {
    return program({{GL_VERTEX_SHADER, quadVertexSource},
                    {GL_FRAGMENT_SHADER, "#version 450\n"
                                         "#extension GL_ARB_bindless_texture : require\n"
                                         "in vec2 uv; out vec4 color;\n" +
                                             text}});
}

Frame bindless() {
    newVertexArray();
    // These are gone by any later frame, so that a replay's handles are not the same by chance.
    std::array<GLuint, 9> early{};
    for (GLuint& texture : early)
        handleOf(texture = noiseTexture(99));
    GLuint smooth = 0;
    glGenSamplers(1, &smooth);
    glSamplerParameteri(smooth, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    const GLuint framebuffer = newFramebuffer();
    const GLuint drawn = attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    const std::array handles{
        handleOf(noiseTexture(1)), handleOf(noiseTexture(2)), handleOf(drawn),
        resident(EXTENSION(glGetTextureSamplerHandleARB)(noiseTexture(3), smooth))};
    const GLuint64 image =
        EXTENSION(glGetImageHandleARB)(noiseTexture(4), 0, GL_FALSE, 0, GL_RGBA8);
    EXTENSION(glMakeImageHandleResidentARB)(image, GL_READ_ONLY);
    glDeleteTextures(early.size(), early.data());
    glBindTexture(GL_TEXTURE_2D, 0);

    const GLuint byUniform = bindlessProgram(R"(
        layout(bindless_sampler) uniform sampler2D lasting, changing;
        layout(bindless_image, rgba8) readonly uniform image2D stored;
        void main() {
            color = (texture(lasting, uv) + texture(changing, uv) +
                     imageLoad(stored, ivec2(uv * 8.0))) / 3.0;
        })");
    EXTENSION(glUniformHandleui64ARB)(uniform("lasting"), handles[0]);
    EXTENSION(glUniformHandleui64ARB)(uniform("stored"), image);
    const GLint changing = uniform("changing");
    const GLuint byBuffer = bindlessProgram(R"(
        layout(std430, binding = 0) buffer Materials { sampler2D materials[4]; };
        layout(std140, binding = 1) uniform Chosen { uvec2 chosen; };
        layout(location = 0) uniform int which;
        void main() {
            color = which < 4 ? texture(materials[which], uv) : texture(sampler2D(chosen), uv);
        })");
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                     newBuffer(GL_SHADER_STORAGE_BUFFER, sizeof handles, handles.data()));
    glBindBufferBase(GL_UNIFORM_BUFFER, 1, newBuffer(GL_UNIFORM_BUFFER, 16, nullptr));
    return [=](int frame) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        clearBackground(frame + 5);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        clearBackground(frame);
        use(byUniform);
        EXTENSION(glUniformHandleui64vARB)(changing, 1, &handles[frame % 4]);
        cell(0, 3);
        drawQuad();
        const GLuint fleeting = noiseTexture(frame);
        const std::array<GLuint64, 2> chosen{handleOf(fleeting)};
        glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof chosen, chosen.data());
        use(byBuffer);
        for (int which = 0; which < 5; ++which) {
            glUniform1i(0, which);
            cell(1 + which, 3);
            drawQuad();
        }
        glFinish();
        glDeleteTextures(1, &fleeting);
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    run({"bindless", {Api::Core}, bindless}, Arguments(argc, argv));
}
