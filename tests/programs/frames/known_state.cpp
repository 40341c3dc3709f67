// A frame for inspecting modern GL, or with --es OpenGL ES, in which every value is known:
//   1 a clear of the window      2, 3 clears of a float and a depth-stencil target
//   4 an indexed, instanced draw into those, with uniforms, a block and two samplers
//   5 a clear of four samples    6 a draw into sample 1 alone
//   7 a dispatch that fills a storage buffer
//   8 a geometry shader that turns two points into lines
//   9 a tessellated quad         10 a blit of the float target to the window
#include "tests/programs/harness/drawing.h"

#include <array>
#include <cmath>

namespace stillframe::programs {
namespace {

GLuint label(GLenum kind, GLuint name, const char* text) {
    glObjectLabel(kind, name, -1, text);
    return name;
}

void makeTextures() {
    // Texel i of mip m is (i, m, 255 - i, 255).
    label(GL_TEXTURE, newTexture(GL_TEXTURE_2D), "mips <&>");
    glTexStorage2D(GL_TEXTURE_2D, 3, GL_RGBA8, 4, 4);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    for (int mip = 0; mip < 3; ++mip) {
        std::array<std::array<GLubyte, 4>, 16> texels{};
        for (GLubyte at = 0; at < 16; ++at)
            texels.at(at) = {at, GLubyte(mip), GLubyte(255 - at), 255};
        glTexSubImage2D(GL_TEXTURE_2D, mip, 0, 0, 4 >> mip, 4 >> mip, GL_RGBA, GL_UNSIGNED_BYTE,
                        texels.data());
    }
    // Bound beside it, but never sampled. Its bottom left texel of face f is f + 0.5.
    label(GL_TEXTURE, newTexture(GL_TEXTURE_CUBE_MAP), "cube");
    glTexStorage2D(GL_TEXTURE_CUBE_MAP, 1, GL_R32F, 2, 2);
    for (int face = 0; face < 6; ++face) {
        const std::array<float, 4> texels{float(face) + 0.5F, -8, NAN, INFINITY};
        glTexSubImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 0, 0, 2, 2, GL_RED, GL_FLOAT,
                        texels.data());
    }
    glActiveTexture(GL_TEXTURE3);
    label(GL_TEXTURE, newTexture(GL_TEXTURE_2D_ARRAY), "layers");
    const std::array<GLuint, 3> layers{0, 7, 4000000001};
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_R32UI, 1, 1, 3, 0, GL_RED_INTEGER, GL_UNSIGNED_INT,
                 layers.data());
    glActiveTexture(GL_TEXTURE5);
}

GLuint makeQuads() {
    const GLuint quads = program({{GL_VERTEX_SHADER, R"(
        layout(location = 0) in vec2 position;
        layout(location = 1) in vec4 tint;
        layout(location = 2) in float shift;
        uniform vec2 scale;
        out vec4 shade;
        flat out int number;
        void main() {
            shade = tint;
            number = gl_InstanceID - 5;
            gl_Position = vec4(position * scale + vec2(shift, 0), 0.5, 1);
        })"},
                                  {GL_FRAGMENT_SHADER, R"(
        layout(std140, binding = 2) uniform Look { float gain; vec2 steps[2]; layout(row_major) mat2 turn; };
        layout(binding = 0) uniform sampler2D image;
        layout(binding = 3) uniform highp usampler2DArray counts;
        in vec4 shade;
        flat in int number;
        out vec4 color;
        void main() {
            color = vec4(gain * shade.r, -float(texelFetch(counts, ivec3(0, 0, 1), 0).r),
                         float(number), texelFetch(image, ivec2(0), 0).a);
        })"}});
    glUniform2f(uniform("scale"), 0.5F, 1);
    const std::array<float, 20> look{2.5F, 0, 0, 0, 1, 2, 0, 0, 3, 4, 0, 0, 5, 6, 0, 0, 7, 8, 0, 0};
    glBindBufferBase(GL_UNIFORM_BUFFER, 2,
                     label(GL_BUFFER, newBuffer(GL_UNIFORM_BUFFER, sizeof look, &look), "look"));
    struct Vertex {
        float x, y;
        std::array<GLubyte, 4> tint{255, 51, 0, 255};
    };
    const std::array<Vertex, 4> vertices{{{0, 0}, {1, 0}, {0, 1}, {1, 1}}};
    const std::array<float, 2> shifts{-1, 0.5F};
    const std::array<GLushort, 6> indices{0, 1, 2, 2, 1, 3};
    label(GL_BUFFER, newBuffer(GL_ARRAY_BUFFER, sizeof vertices, &vertices), "vertices");
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(Vertex), nullptr);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Vertex), offset(8));
    glVertexAttribFormat(2, 1, GL_FLOAT, GL_FALSE, 0);
    glVertexAttribBinding(2, 5);
    glBindVertexBuffer(5, newBuffer(GL_ARRAY_BUFFER, sizeof shifts, &shifts), 0, sizeof(float));
    glVertexBindingDivisor(5, 1);
    for (const GLuint attribute : {0, 1, 2})
        glEnableVertexAttribArray(attribute);
    label(GL_BUFFER, newBuffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, &indices), "indices");
    return label(GL_PROGRAM, quads, "quads");
}

constexpr const char* white = "out vec4 color; void main() { color = vec4(1); }";
constexpr const char* numbered = "void main() { gl_Position = vec4(gl_VertexID, 0, 0, 2); }";

GLuint makeLines() {
    return program(
        {{GL_VERTEX_SHADER, numbered}, {GL_FRAGMENT_SHADER, white}, {GL_GEOMETRY_SHADER, R"(
        layout(points) in;
        layout(line_strip, max_vertices = 21) out;
        void main() {
            for (int i = 0; i <= 20; ++i) {
                gl_Position = gl_in[0].gl_Position + vec4(0, i, 0, 0);
                EmitVertex();
            }
        })"}});
}

GLuint makePatch() {
    glPatchParameteri(GL_PATCH_VERTICES, 1);
    return program({{GL_VERTEX_SHADER, numbered},
                    {GL_FRAGMENT_SHADER, white},
                    {GL_TESS_CONTROL_SHADER, R"(
        layout(vertices = 1) out;
        void main() {
            for (int i = 0; i < 4; ++i)
                gl_TessLevelOuter[i] = 2.0;
            gl_TessLevelInner[0] = 2.0;
            gl_TessLevelInner[1] = 2.0;
        })"},
                    {GL_TESS_EVALUATION_SHADER, R"(
        layout(quads) in;
        void main() { gl_Position = vec4(gl_TessCoord.xy - 1.0, 0, 1); })"}});
}

GLuint makeFilling() {
    const std::array<GLint, 7> totals{3, 1, -1, 2, -2, 3, -3};
    glBindBufferBase(
        GL_SHADER_STORAGE_BUFFER, 1,
        label(GL_BUFFER, newBuffer(GL_SHADER_STORAGE_BUFFER, sizeof totals, &totals), "totals"));
    return program({{GL_COMPUTE_SHADER, R"(
        layout(local_size_x = 3) in;
        struct Pair { int up; int down; };
        layout(std430, binding = 1) buffer Totals { int count; Pair pairs[]; };
        void main() {
            pairs[gl_LocalInvocationIndex].up = 2 * count;
            pairs[gl_LocalInvocationIndex].down = -2 * count;
        })"}});
}

Frame knownState() {
    makeTextures();
    const GLuint deep = newFramebuffer();
    label(GL_TEXTURE, attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA32F), "floats");
    label(GL_RENDERBUFFER, attachRenderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8),
          "depths");
    const GLuint sampled = newFramebuffer();
    label(GL_RENDERBUFFER, attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4), "samples");
    const GLuint cover =
        program({{GL_VERTEX_SHADER, quadVertexSource}, {GL_FRAGMENT_SHADER, white}});
    newVertexArray();
    const std::array programs{makeQuads(), makeFilling(), makeLines(), makePatch()};
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glStencilFunc(GL_ALWAYS, 9, 0xFF);
    glSampleMaski(0, 2);
    return [=](int frame) {
        const std::array<float, 4> grey{0.25F, 0.25F, 0.25F, 1};
        const std::array<float, 4> black{};
        const std::array<GLint, 2> first{1, -1};
        glBufferSubData(GL_SHADER_STORAGE_BUFFER, 4, sizeof first, &first);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        clearBackground(frame);
        glBindFramebuffer(GL_FRAMEBUFFER, deep);
        glClearBufferfv(GL_COLOR, 0, grey.data());
        glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 3);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_STENCIL_TEST);
        glDepthFunc(GL_LEQUAL);
        glUseProgram(programs[0]);
        glDrawElementsInstanced(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, nullptr, 2);
        glDisable(GL_DEPTH_TEST);
        glDisable(GL_STENCIL_TEST);

        glBindFramebuffer(GL_FRAMEBUFFER, sampled);
        glClearBufferfv(GL_COLOR, 0, black.data());
        glEnable(GL_SAMPLE_MASK);
        glUseProgram(cover);
        drawQuad();
        glDisable(GL_SAMPLE_MASK);

        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glUseProgram(programs[1]);
        glDispatchCompute(1, 1, 1);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glUseProgram(programs[2]);
        glDrawArrays(GL_POINTS, 0, 2);
        glUseProgram(programs[3]);
        glDrawArrays(GL_PATCHES, 0, 1);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, deep);
        glBlitFramebuffer(0, 64, 64, 128, 0, 64, 64, 128, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    run({"known_state", {arguments.has("--es") ? Api::Es3 : Api::Core}, knownState}, arguments);
}
