// The scenes of harness/portable_scenes.h, in OpenGL.
#include "tests/programs/harness/drawing.h"
#include "tests/programs/harness/portable_scenes.h"

namespace stillframe::programs {
namespace {

using portable::Step;

GLuint vertexArrayOf(const Step& step) {
    const GLuint array = newVertexArray();
    const std::vector<portable::Vertex> vertices = step.vertices();
    const std::vector<std::uint16_t> indices = step.indices();
    newBuffer(GL_ELEMENT_ARRAY_BUFFER, indices.size() * 2, indices.data());
    newBuffer(GL_ARRAY_BUFFER, vertices.size() * sizeof vertices[0], vertices.data());
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, GLsizei(step.stride), nullptr);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, GLsizei(step.stride), offset(12));
    newBuffer(GL_ARRAY_BUFFER, step.lifts.size() * 4, step.lifts.data());
    glVertexAttribPointer(2, 1, GL_FLOAT, GL_FALSE, 0, nullptr);
    glVertexAttribDivisor(2, 1);
    for (const GLuint attribute : {0, 1, 2})
        glEnableVertexAttribArray(attribute);
    return array;
}

void drawStep(const Step& step, GLuint array) {
    const GLboolean writes = !step.masked;
    (step.scissored ? glEnable : glDisable)(GL_SCISSOR_TEST);
    (step.stencilled ? glEnable : glDisable)(GL_STENCIL_TEST);
    (step.adds ? glEnable : glDisable)(GL_BLEND);
    glColorMask(writes, writes, writes, writes);
    glDepthMask(writes);
    if (step.kind != Step::Draw)
        return glClear(step.kind == Step::ClearColor ? GL_COLOR_BUFFER_BIT
                                                     : GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glBindVertexArray(array);
    glUniform4fv(0, 1, step.tint.data());
    glDrawElementsInstanced(GL_TRIANGLES, GLsizei(step.quads.size() * 6), GL_UNSIGNED_SHORT,
                            nullptr, GLsizei(step.lifts.size()));
}

Frame portableScene(const std::vector<Step>& steps) {
    program({{GL_VERTEX_SHADER, R"(
        layout(location = 0) in vec3 position;
        layout(location = 1) in vec4 shade;
        layout(location = 2) in float lift;
        layout(location = 0) uniform vec4 tint;
        out vec4 tinted;
        void main() {
            gl_Position = vec4(position.xy, (position.z + lift) * 2.0 - 1.0, 1);
            tinted = shade * tint;
        })"},
             {GL_FRAGMENT_SHADER, R"(
        in vec4 tinted;
        out vec4 color;
        void main() {
            if (tinted.a == 0.0)
                discard;
            color = tinted;
        })"}});
    std::vector<GLuint> arrays;
    arrays.reserve(steps.size());
    for (const Step& step : steps)
        arrays.push_back(step.kind == Step::Draw ? vertexArrayOf(step) : 0);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glFrontFace(GL_CW);
    glScissor(16, surfaceSize - 24, 8, 8);
    glStencilFunc(GL_EQUAL, 1, 0xFF);
    glBlendFunc(GL_ONE, GL_ONE);
    glClearColor(0, 0, 0, 1);
    return [=](int) {
        for (std::size_t at = 0; at < steps.size(); ++at)
            drawStep(steps[at], arrays[at]);
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    const auto steps = portable::stepsOf([&](const char* option) { return arguments.has(option); });
    run({"portable", {.api = Api::Core}, [&] { return portableScene(steps); }}, arguments);
}
