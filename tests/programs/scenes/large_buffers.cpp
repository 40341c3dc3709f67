// Forty buffers of a megabyte, of which the frame reaches a few, each in another way. Buffer n
// starts with a colour, and holds its own number in its last word.
#include "tests/programs/harness/drawing.h"

#include <array>

namespace stillframe::programs {
namespace {

constexpr GLsizeiptr bufferBytes = 1 << 20;
using Buffers = std::array<GLuint, 40>;

GLuint filledBuffer() {
    const GLuint buffer = newBuffer(GL_ARRAY_BUFFER, bufferBytes, nullptr);
    const GLfloat color[] = {phase(int(buffer)), phase(int(buffer * 5)), 0.5F, 1};
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof color, color);
    glBufferSubData(GL_ARRAY_BUFFER, bufferBytes - 4, 4, &buffer);
    return buffer;
}

GLuint arrayOf(GLuint buffer) {
    const GLuint array = newVertexArray();
    glBindVertexBuffer(0, buffer, 0, 0);
    glEnableVertexAttribArray(0);
    return array;
}

Frame largeBuffers() {
    Buffers buffers{};
    for (GLuint& buffer : buffers)
        buffer = filledBuffer();
    program({{GL_VERTEX_SHADER, R"(
        layout(location = 0) in vec4 given;
        out vec4 passed;
        void main() {
            passed = given;
            gl_Position = vec4((gl_VertexID & 1) * 2 - 1, (gl_VertexID & 2) - 1, 0, 1);
        })"},
             {GL_FRAGMENT_SHADER, R"(
        layout(std140, binding = 0) uniform Block { vec4 tint; };
        uniform samplerBuffer texels;
        in vec4 passed;
        out vec4 color;
        void main() { color = (passed + tint + texelFetch(texels, 0)) / 3.0; })"}});
    newTexture(GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, buffers[0]);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffers[1]);
    arrayOf(buffers[30]);
    const std::array arrays{arrayOf(buffers[2]), arrayOf(buffers[3]), arrayOf(buffers[4])};
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    return [=](int frame) {
        int cells = 0;
        const auto draw = [&] {
            cell(cells++, 3);
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        };
        clearBackground(frame);
        draw();
        // What it held before this write must be read first.
        glCopyNamedBufferSubData(buffers[5], buffers[3], 0, 8, 4);
        const GLfloat red = phase(frame);
        glNamedBufferSubData(buffers[5], 0, 4, &red);
        for (const GLuint array : arrays) {
            glBindVertexArray(array);
            draw();
        }
        const GLintptr starts[] = {0, 256};
        const GLsizeiptr sizes[] = {16, 32};
        const GLsizei strides[] = {0, 0};
        for (const int first : {6, 8}) {
            glBindBuffersRange(GL_UNIFORM_BUFFER, 0, 2, &buffers.at(first), starts, sizes);
            glBindVertexBuffers(0, 2, &buffers.at(first + 4), starts, strides);
            draw();
        }
    };
}

const Registration scenes{{"large_buffers", {Api::Core}, largeBuffers}};

} // namespace
} // namespace stillframe::programs
