// Scenes of state that is set once, and that its getter clamps or converts. Each is white where the
// state is right.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

Frame quadEachFrame() {
    cell(0, 1);
    return [](int frame) {
        clearBackground(frame);
        drawQuad();
    };
}

// The surface has no stencil, and is bound when each frame starts.
Frame stencilReference() {
    const GLuint framebuffer = newFramebuffer();
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attachRenderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
    quadProgram("void main() { color = vec4(uv, 1, 1); }");
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 200, 0xFF);
    glClearStencil(200);
    return [=](int /*frame*/) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        drawQuad();
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        glBlitFramebuffer(0, 0, surfaceSize, surfaceSize, 0, 0, surfaceSize, surfaceSize,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    };
}

// Units 0 and 1 have them in their textures, 2 and 3 in samplers. The odd ones are of integers.
Frame borderColors() {
    const GLfloat real[] = {-1, 7, 100, 0.5F};
    const GLint whole[] = {-1, 7, 100, 1};
    for (GLuint unit = 0; unit < 4; ++unit) {
        const bool integers = unit % 2 == 1;
        glActiveTexture(GL_TEXTURE0 + unit);
        newTexture(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, integers ? GL_RGBA32I : GL_RGBA32F, 1, 1);
        if (unit < 2) {
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
            integers ? glTexParameterIiv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, whole)
                     : glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, real);
            continue;
        }
        GLuint sampler = 0;
        glGenSamplers(1, &sampler);
        glBindSampler(unit, sampler);
        glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
        integers ? glSamplerParameterIiv(sampler, GL_TEXTURE_BORDER_COLOR, whole)
                 : glSamplerParameterfv(sampler, GL_TEXTURE_BORDER_COLOR, real);
    }
    quadProgram(R"(
        layout(binding = 0) uniform sampler2D a;
        layout(binding = 1) uniform isampler2D b;
        layout(binding = 2) uniform sampler2D c;
        layout(binding = 3) uniform isampler2D d;
        void main() {
            vec2 outside = vec2(3, 0.5);
            vec4 real = vec4(-1, 7, 100, 0.5);
            ivec4 whole = ivec4(-1, 7, 100, 1);
            color = vec4(texture(a, outside) == real && texture(c, outside) == real,
                         texture(b, outside) == whole, texture(d, outside) == whole, 1);
        })");
    return quadEachFrame();
}

Frame currentAttributes() {
    glVertexAttribL4d(3, 1, 2, 3, 4);
    glVertexAttribL4d(5, 9, 9, 9, 9);
    glVertexAttrib4f(5, 1, 2, 3, 4);
    glVertexAttribI4i(6, 0x40302010, 7, -1, 0);
    newVertexArray();
    program({{GL_VERTEX_SHADER, R"(
        layout(location = 3) in dvec4 doubles;
        layout(location = 5) in vec4 floats;
        layout(location = 6) in ivec4 integers;
        flat out vec4 right;
        void main() {
            right = vec4(doubles == dvec4(1, 2, 3, 4), floats == vec4(1, 2, 3, 4),
                         integers == ivec4(0x40302010, 7, -1, 0), 1);
            gl_Position = vec4(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2 * 2 - 1, 0, 1);
        })"},
             {GL_FRAGMENT_SHADER,
              "flat in vec4 right; out vec4 color; void main() { color = right; }"}});
    return quadEachFrame();
}

const Registration scenes{
    {"stencil_reference", {.api = Api::Core, .depth = 0, .stencil = 0}, stencilReference},
    {"border_colors", {Api::Core}, borderColors},
    {"current_attributes", {Api::Core}, currentAttributes},
};

} // namespace
} // namespace stillframe::programs
