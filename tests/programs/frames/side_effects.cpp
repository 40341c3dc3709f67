// Draws that act in less direct ways. By draw:
//   1, 2  clear each of two targets
//   3     a dispatch stores to the first
//   4     a geometry shader draws there
//   5     a clear of the window whose depth is masked
//   6     counts its pixels with atomicAdd alone
//   7     has a uniform block with no buffer
//   8     is held back by a condition
//   9     uses a program that lives for this frame only, while another context shares the objects
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

Frame sideEffects() {
    EGLSurface surface = eglGetCurrentSurface(EGL_DRAW);
    EGLContext own = eglGetCurrentContext();
    EGLContext loader = createContext(own);
    const GLuint targets = newFramebuffer();
    glBindImageTexture(0, attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA8), 0, GL_FALSE, 0,
                       GL_WRITE_ONLY, GL_RGBA8);
    attachTexture(GL_COLOR_ATTACHMENT1, GL_RGBA8);
    constexpr GLenum outputs[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glDrawBuffers(2, outputs);
    const GLuint storing = program({{GL_COMPUTE_SHADER, R"(
        layout(local_size_x = 1) in;
        layout(binding = 0, rgba8) writeonly uniform image2D picture;
        void main() { imageStore(picture, ivec2(1, 1), vec4(0, 1, 0, 1)); })"}});
    const GLuint geometry =
        program({{GL_VERTEX_SHADER, quadVertexSource},
                 {GL_GEOMETRY_SHADER, R"(
        layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        out float corner;
        void main() {
            for (int at = 0; at < 3; ++at) {
                gl_Position = gl_in[at].gl_Position;
                corner = float(at);
                EmitVertex();
            }
        })"},
                 {GL_FRAGMENT_SHADER, "in float corner; out vec4 color[2]; void main() { color[0] "
                                      "= color[1] = vec4(corner); }"}});
    const GLuint counting = quadProgram(R"(
        layout(std430, binding = 0) buffer Tally { uint pixels; };
        void main() { atomicAdd(pixels, 1u); color = vec4(1); })");
    const GLuint unbound = quadProgram(R"(
        layout(std140, binding = 3) uniform Rare { vec4 tint; };
        uniform bool rare;
        void main() { color = vec4(1); if (rare) color = tint; })");
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, newBuffer(GL_SHADER_STORAGE_BUFFER, 4, nullptr));
    GLuint nothing = 0;
    glGenQueries(1, &nothing);
    glBeginQuery(GL_SAMPLES_PASSED, nothing);
    glEndQuery(GL_SAMPLES_PASSED);
    return [=](int frame) {
        makeCurrent(EGL_NO_SURFACE, loader);
        glDisable(GL_DITHER);
        makeCurrent(surface, own);
        constexpr float zeros[4] = {};
        glBindFramebuffer(GL_FRAMEBUFFER, targets);
        glClearBufferfv(GL_COLOR, 0, zeros);
        glClearBufferfv(GL_COLOR, 1, zeros);
        glUseProgram(storing);
        glDispatchCompute(1, 1, 1);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glViewport(8, 8, 32, 32);
        glUseProgram(geometry);
        drawQuad();

        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glDepthMask(GL_FALSE);
        glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, 4, zeros);
        clearBackground(frame);
        glUseProgram(counting);
        drawQuad();
        glUseProgram(unbound);
        drawQuad();
        glBeginConditionalRender(nothing, GL_QUERY_WAIT);
        drawQuad();
        glEndConditionalRender();
        const GLuint brief =
            program({{GL_VERTEX_SHADER, quadVertexSource},
                     {GL_FRAGMENT_SHADER, "out vec4 color; void main() { color = vec4(0.5); }"}});
        drawQuad();
        glUseProgram(0);
        glDeleteProgram(brief);
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    run({"side_effects", {Api::Core}, sideEffects}, Arguments(argc, argv));
}
