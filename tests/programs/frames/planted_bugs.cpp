// A floor and a sprite are drawn to a texture, which is then shown. The first argument plants one
// everyday bug. By draw: 1 clear   2 floor   3 sprite   4 a tint over the texture   5 showing it
#include "tests/programs/harness/drawing.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace stillframe::programs {
namespace {

constexpr std::array bugs{"mipmaps",  "winding", "stale_depth", "framebuffer",
                          "feedback", "indices", "nan",         "wrong_program"};

GLuint spriteProgram() {
    return program({{GL_VERTEX_SHADER, R"(
        layout(location = 0) in vec2 corner;
        layout(location = 1) uniform vec2 scale;
        out vec2 uv;
        void main() {
            uv = corner * 0.5 + 0.5;
            gl_Position = vec4(corner * scale, -0.5, 1);
        })"},
                    {GL_FRAGMENT_SHADER, R"(
        layout(location = 0) uniform vec4 tint;
        layout(location = 2) uniform vec3 lightDirection;
        uniform sampler2D image;
        in vec2 uv;
        out vec4 color;
        void main() {
            float light = normalize(lightDirection).z;
            color = vec4(tint.rgb * texture(image, uv).rgb * light, 1);
        })"}});
}

GLuint spriteQuad(bool countsFromOne) {
    constexpr float corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    std::array<GLushort, 6> indices{0, 1, 2, 2, 1, 3};
    for (GLushort& index : indices)
        index += countsFromOne ? 1 : 0;
    const GLuint array = newVertexArray();
    newBuffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    newBuffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices.data());
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    return array;
}

GLuint checkers(bool setsFilter) {
    constexpr std::uint32_t texels[] = {0xFFFFFFFF, 0xFF808080, 0xFF808080, 0xFFFFFFFF};
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (setsFilter)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return texture;
}

Frame scene(std::string_view bug) {
    const GLuint floor = colorQuadProgram();
    const GLuint show = texturedQuadProgram();
    const GLuint warm = quadProgram("uniform sampler2D image; void main() { color = texture(image, "
                                    "uv) + vec4(0.1, 0, 0, 0); }");
    const GLuint sprite = spriteProgram();
    const GLuint noArrays = newVertexArray();
    const GLuint quad = spriteQuad(bug == "indices");
    const GLuint image = checkers(bug != "mipmaps");
    const GLuint sceneTarget = newFramebuffer();
    const GLuint sceneTexture = attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attachRenderbuffer(GL_DEPTH_ATTACHMENT, bug == "framebuffer" ? GL_RGBA8 : GL_DEPTH_COMPONENT24);
    glClear(GL_DEPTH_BUFFER_BIT);
    const GLuint warmTarget = newFramebuffer();
    const GLuint warmTexture = attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    glEnable(GL_CULL_FACE);
    glClearColor(0.3F, 0.5F, 0.8F, 1);
    return [=](int) {
        glBindFramebuffer(GL_FRAMEBUFFER, sceneTarget);
        glClear(GL_COLOR_BUFFER_BIT | (bug == "stale_depth" ? 0 : GL_DEPTH_BUFFER_BIT));
        glEnable(GL_DEPTH_TEST);
        glViewport(0, 0, surfaceSize, surfaceSize / 2);
        glUseProgram(floor);
        glUniform4f(0, 0.2F, 0.6F, 0.2F, 1);
        glBindVertexArray(noArrays);
        drawQuad();

        wholeSurface();
        if (bug != "wrong_program")
            glUseProgram(sprite);
        glUniform4f(0, 1, 0.8F, 0, 1);
        glUseProgram(sprite);
        glUniform2f(1, bug == "winding" ? -0.5F : 0.5F, 0.5F);
        glUniform3f(2, 0, 0, bug == "nan" ? 0 : 1);
        glBindTexture(GL_TEXTURE_2D, image);
        glBindVertexArray(quad);
        glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, nullptr);

        glDisable(GL_DEPTH_TEST);
        glBindVertexArray(noArrays);
        glBindFramebuffer(GL_FRAMEBUFFER, bug == "feedback" ? sceneTarget : warmTarget);
        glUseProgram(warm);
        glBindTexture(GL_TEXTURE_2D, sceneTexture);
        drawQuad();

        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glUseProgram(show);
        glBindTexture(GL_TEXTURE_2D, warmTexture);
        drawQuad();
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    const std::string_view bug = argc > 1 ? argv[1] : "";
    expect(std::ranges::count(bugs, bug) == 1, "the name of a bug, as in README.md");
    run({"planted_bugs",
         {.api = Api::Core, .checksOwnErrors = true},
         [&] { return scene(arguments.has("--mended") ? "" : bug); }},
        arguments);
}
