// A deferred frame with labels, which never clears: its targets start grey. By draw:
//   1 fills Particles   2 a red wall, the left half   3 a green sign, 32..95 by the top 0..63
//   4 lights both into the window
// The sign's normals are NaN. --short-stride spoils its vertices; --leak makes a texture a frame.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

GLuint labelled(GLenum kind, GLuint name, const char* label) {
    glObjectLabel(kind, name, -1, label);
    return name;
}

GLuint rectangle(const char* label, float left, float bottom, float green, GLsizei stride) {
    std::vector<float> vertices;
    for (const float y : {bottom, 1.0F})
        for (const float x : {left, left + 1})
            vertices.insert(vertices.end(), {x, y, 1 - green, green, 0});
    const GLuint array = newVertexArray();
    labelled(GL_BUFFER,
             newBuffer(GL_ARRAY_BUFFER, vertices.size() * sizeof(float), vertices.data()), label);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, stride, nullptr);
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, stride, offset(8));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    return array;
}

GLuint fillProgram() {
    return program({{GL_VERTEX_SHADER, R"(
        layout(location = 0) in vec2 corner;
        layout(location = 1) in vec3 paint;
        layout(location = 1) uniform mat4 model = mat4(1);
        out vec3 tint;
        void main() { tint = paint; gl_Position = model * vec4(corner, 0, 1); })"},
                    {GL_FRAGMENT_SHADER, R"(
        layout(location = 0) uniform vec3 facing;
        in vec3 tint;
        layout(location = 0) out vec4 albedo;
        layout(location = 1) out vec4 normal;
        void main() {
        #ifdef FLAT
            albedo = vec4(1);
        #else
            albedo = vec4(tint, 1);
        #endif
            normal = vec4(normalize(facing), 1);
        })"}});
}

Frame scene(const Arguments& arguments) {
    constexpr GLsizei stride = 20;
    const GLuint animate = program({{GL_COMPUTE_SHADER, R"(
        layout(local_size_x = 4) in;
        struct Particle { vec3 position; float age; };
        layout(std430, binding = 0) buffer Swarm { uint alive; Particle particles[]; };
        void main() {
            float at = float(gl_LocalInvocationIndex);
            particles[gl_LocalInvocationIndex] = Particle(vec3(at, 2 * at, 0), at + 0.5);
            alive = 4u;
        })"}});
    const GLuint fill = labelled(GL_PROGRAM, fillProgram(), "Fill");
    const GLuint light = labelled(GL_PROGRAM, quadProgram(R"(
        layout(binding = 0) uniform sampler2D albedo;
        layout(binding = 1) uniform sampler2D normal;
        void main() { color = vec4(texture(albedo, uv).rgb * texture(normal, uv).z, 1); })"),
                                  "Light");
    const std::vector<char> zeros(80);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                     labelled(GL_BUFFER,
                              newBuffer(GL_SHADER_STORAGE_BUFFER, zeros.size(), zeros.data()),
                              "Particles"));
    const GLuint wall = rectangle("Wall", -1, -1, 0, stride);
    const GLuint sign =
        rectangle("Sign", -0.5F, 0, 1, arguments.has("--short-stride") ? 12 : stride);
    const GLuint targets = newFramebuffer();
    const GLuint images[] = {
        labelled(GL_TEXTURE, attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA8), "Albedo"),
        labelled(GL_TEXTURE, attachTexture(GL_COLOR_ATTACHMENT1, GL_RGBA16F), "Normal")};
    const GLenum outputs[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glDrawBuffers(2, outputs);
    glClearColor(0.4F, 0.4F, 0.4F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    return [=](int) {
        if (arguments.has("--leak"))
            noiseTexture(1, 16);
        glUseProgram(animate);
        glDispatchCompute(1, 1, 1);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glBindTextures(0, 2, nullptr);
        glBindFramebuffer(GL_FRAMEBUFFER, targets);
        glUseProgram(fill);
        for (const GLuint array : {wall, sign}) {
            glUniform3f(0, 0, 0, array == wall ? 1 : 0);
            glBindVertexArray(array);
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glUseProgram(light);
        glBindTextures(0, 2, images);
        drawQuad();
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    run({"labelled_passes", {.api = Api::Core}, [&] { return scene(arguments); }}, arguments);
}
