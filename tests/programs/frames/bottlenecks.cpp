// A clear, and then a draw whose cost is known to lie in one place, which an option chooses.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

Frame afterClear(const std::function<void()>& draw) {
    return [=](int frame) {
        clearBackground(frame);
        draw();
    };
}

// In each loop here a turn needs the one before, so no GPU can run them side by side.
Frame fragmentShader() {
    quadProgram(R"(
        void main() {
            float value = uv.x + uv.y;
            for (int i = 0; i < 1000; ++i)
                value = sin(value) + 0.001 * uv.x;
            color = vec4(value);
        })");
    return afterClear(drawQuad);
}

Frame vertexShader() {
    newVertexArray();
    program({{GL_VERTEX_SHADER, R"(
        void main() {
            float value = float(gl_VertexID / 3);
            for (int i = 0; i < 1000; ++i)
                value = sin(value * 3.0);
            int corner = gl_VertexID % 3;
            gl_Position = vec4(value * 0.9 + 0.02 * vec2(corner & 1, corner >> 1), 0, 1);
        })"},
             {GL_FRAGMENT_SHADER, "out vec4 color; void main() { color = vec4(1, 0, 0, 1); }"}});
    return afterClear([] { glDrawArrays(GL_TRIANGLES, 0, 6000); });
}

Frame fill() {
    constexpr int side = 1024;
    const GLuint framebuffer = newFramebuffer();
    const GLuint target = newTexture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32F, side, side);
    glBindTexture(GL_TEXTURE_2D, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    quadProgram("void main() { color = vec4(0.5); }");
    glViewport(0, 0, side, side);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    return afterClear([=] {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 12);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    });
}

// Fetches from all over a texture that is larger than any cache near the shader.
Frame textures() {
    noiseTexture(1, 4096);
    quadProgram(R"(
        uniform sampler2D image;
        void main() {
            uint state = uint(gl_FragCoord.x) * 7919u + uint(gl_FragCoord.y) * 104729u;
            for (int i = 0; i < 64; ++i) {
                vec2 place = vec2(state >> 20, (state >> 8) & 4095u) / 4096.0;
                color = textureLod(image, place, 0.0);
                state = state * 1664525u + 1013904223u + uint(color.r * 255.0);
            }
        })");
    return afterClear(drawQuad);
}

// Its left half is transparent.
GLuint halfTexture() {
    constexpr std::uint32_t texels[] = {0, 0xFF00FF00};
    const GLuint texture = newTexture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    return texture;
}

// Half of the samples pass, and all of them with either the texture or the shader taken away.
Frame cutOut() {
    halfTexture();
    quadProgram(R"(
        uniform sampler2D image;
        void main() {
            color = texture(image, uv);
            if (color.g < 0.5)
                discard;
        })");
    glEnable(GL_DEPTH_TEST);
    return afterClear(drawQuad);
}

// The same in fixed function, and again from a display list that binds the texture itself.
Frame fixedFunction() {
    const auto quad = [] {
        glBegin(GL_TRIANGLE_STRIP);
        for (int corner = 0; corner < 4; ++corner) {
            glTexCoord2i(corner & 1, corner >> 1);
            glVertex2i((corner & 1) * 2 - 1, (corner >> 1) * 2 - 1);
        }
        glEnd();
    };
    const GLuint texture = halfTexture();
    glEnable(GL_TEXTURE_2D);
    // With no complete texture, nothing would pass.
    glColor4f(0, 0, 0, 0);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE);
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0.5F);
    const GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glBindTexture(GL_TEXTURE_2D, texture);
    quad();
    glEndList();
    return afterClear([=] {
        quad();
        glCallList(list);
    });
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    const Scene scenes[] = {{"--vertices", {Api::Core}, vertexShader},
                            {"--fill", {Api::Core}, fill},
                            {"--textures", {Api::Core}, textures},
                            {"--cut-out", {Api::Core}, cutOut},
                            {"--cut-out-es", {Api::Es3}, cutOut},
                            {"--fixed-function", {Api::Compatibility}, fixedFunction}};
    Scene chosen{"bottlenecks", {Api::Core}, fragmentShader};
    for (const Scene& scene : scenes)
        if (arguments.has(scene.name))
            chosen = scene;
    run(chosen, arguments);
}
