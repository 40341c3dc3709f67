// Pixel (40, 40) from the bottom left meets each fate. By draw:
//  1 clear   2 red, passes   3 fails depth   4 fails stencil   5 scissored   6 culled   7 discarded
//  8 three layers, added, of which the second fails depth
// Then: 9 writes NaN   10 lies beyond the far plane   11 is masked   12 has no vertices
// 13, 14 clear and draw a float target   15 fails with GL_INVALID_ENUM
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

GLuint layeredQuads() {
    newVertexArray();
    return program({{GL_VERTEX_SHADER, R"(
        uniform float depth;
        void main() {
            float z = depth + float[](0.0, 1.0, -0.25)[gl_InstanceID];
            gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0, z, 1);
        })"},
                    {GL_FRAGMENT_SHADER, R"(
        uniform vec4 tint;
        layout(std140, binding = 0) uniform Light { float gain; };
        out vec4 color;
        void main() {
            if (tint.a == 0.0)
                discard;
            color = vec4(tint.rgb * gain, tint.a) / (tint.a < 0.0 ? tint.b : 1.0);
        })"}});
}

struct Rectangle {
    int x, y, width, height;
};
struct Color {
    float red, green, blue, alpha = 1;
};

[[gnu::noinline]] void drawLayers(Rectangle area, float depth, Color color, int layers = 1) {
    glViewport(area.x, area.y, area.width, area.height);
    glUniform1f(uniform("depth"), depth);
    glUniform4f(uniform("tint"), color.red, color.green, color.blue, color.alpha);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, layers);
    expectError(GL_NO_ERROR, "a draw");
}

constexpr Rectangle corner{0, 0, 64, 64};

void drawFates() {
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_ALWAYS, 1, 0xFF);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    drawLayers(corner, 0, {1, 0, 0});
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    drawLayers({32, 32, 64, 64}, 0.5F, {0, 1, 0});
    glStencilFunc(GL_EQUAL, 0, 0xFF);
    drawLayers({32, 32, 48, 16}, -0.5F, {0, 0, 1});
    glDisable(GL_STENCIL_TEST);
    glEnable(GL_SCISSOR_TEST);
    drawLayers(corner, -0.5F, {1, 1, 0});
    glDisable(GL_SCISSOR_TEST);
    glEnable(GL_CULL_FACE);
    drawLayers(corner, -0.5F, {0, 1, 1});
    glDisable(GL_CULL_FACE);
    drawLayers(corner, -0.5F, {1, 1, 1, 0});
    glEnable(GL_BLEND);
    drawLayers({36, 36, 8, 8}, -0.5F, {2, 0.2F, 0}, 3);
    glDisable(GL_BLEND);
}

void drawMistakes(GLuint floatTarget) {
    drawLayers({96, 0, 16, 8}, 0, {1, 1, 0, -1});
    drawLayers(corner, 2, {1, 1, 1});
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    drawLayers(corner, -1, {1, 1, 1});
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glDepthMask(GL_TRUE);
    glDrawArrays(GL_TRIANGLES, 0, 2);
    glBindFramebuffer(GL_FRAMEBUFFER, floatTarget);
    glClear(GL_COLOR_BUFFER_BIT);
    drawLayers(corner, 0, {-2, 0.25F, 300});
    float pixel[4];
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, pixel);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDrawArrays(GL_FLOAT, 0, 4);
    expectError(GL_INVALID_ENUM, "a draw with a type for its mode");
}

int errorsHeard = 0;

void hear(GLenum, GLenum type, GLuint, GLenum, GLsizei, const GLchar*, const void* counter) {
    expect(counter == &errorsHeard && type != GL_DEBUG_TYPE_PUSH_GROUP, "only messages of our own");
    errorsHeard += type == GL_DEBUG_TYPE_ERROR ? 1 : 0;
}

Frame knownFragments() {
    layeredQuads();
    constexpr float light[4] = {1};
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, newBuffer(GL_UNIFORM_BUFFER, sizeof light, light));
    const GLuint floatTarget = newFramebuffer();
    attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA16F);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glEnable(GL_DEPTH_TEST);
    glScissor(100, 100, 8, 8);
    glCullFace(GL_FRONT);
    glBlendFunc(GL_ONE, GL_ONE);
    glClearColor(0, 0, 0, 1);
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(hear, &errorsHeard);
    return [=](int frame) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        drawFates();
        drawMistakes(floatTarget);
        expect(errorsHeard == frame, "to hear of each error once");
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    run({"known_fragments",
         {.api = arguments.has("--es") ? Api::Es3 : Api::Core,
          .samples = arguments.number("--samples", 0),
          .debug = true},
         knownFragments},
        arguments);
}
