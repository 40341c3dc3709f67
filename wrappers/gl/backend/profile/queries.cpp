#include "wrappers/gl/backend/profile/queries.h"

#include <chrono>

namespace stillframe::gl {
namespace {

constexpr GLsizei side = 256;
constexpr GLint mostTurns = 1 << 15; // some drivers end longer loops early

constexpr const char* vertexShader = R"(
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); })";
constexpr const char* costlyShader = R"(
uniform int turns;
out vec4 result;
void main() {
    vec2 value = gl_FragCoord.xy;
    for (int turn = 0; turn < turns; ++turn)
        value = sin(value.yx * 1.7 + value);
    result = vec4(value, 0, 1);
})";

void runTimerTests(Blitter& blitter, const std::function<void(const player::TimerTest&)>& use) {
    const Features& features = blitter.features();
    const std::string version =
        features.es() ? "#version 300 es\nprecision highp float;\n" : "#version 140\n";
    const GLuint program = buildProgram(
        {{GL_VERTEX_SHADER, version + vertexShader}, {GL_FRAGMENT_SHADER, version + costlyShader}});
    GLuint target = 0;
    glGenRenderbuffers(1, &target);
    const ScopeExit cleanUp([&] {
        blitter.select({}, Aspect::Color);
        glDeleteRenderbuffers(1, &target);
        glDeleteProgram(program);
    });
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, side, side);
    blitter.select({GL_RENDERBUFFER, target}, Aspect::Color);
    glViewport(0, 0, side, side);
    glUseProgram(program);
    use([&](std::uint32_t load) {
        const GLint turns = GLint(load) * 16;
        glUniform1i(glGetUniformLocation(program, "turns"), std::min(turns, mostTurns));
        GLuint name = 0;
        const double wall = wallMilliseconds([&] {
            name = inQuery(GL_TIME_ELAPSED, [&] {
                glDrawArraysInstanced(GL_TRIANGLES, 0, 3, std::max(turns / mostTurns, 1));
            });
        });
        player::reportActivity("checking the timer");
        return player::TimerReading{double(takeQuery(features, name).value_or(0)) / 1e6, wall};
    });
}

} // namespace

GLuint inQuery(GLenum target, const std::function<void()>& work) {
    GLuint name = 0;
    glGenQueries(1, &name);
    glBeginQuery(target, name);
    const ScopeExit end([&] { glEndQuery(target); });
    work();
    return name;
}

std::optional<std::uint64_t> takeQuery(const Features& features, GLuint name) {
    std::optional<ScopedBuffer> unbound;
    if (features.since(44, never, "GL_ARB_query_buffer_object"))
        unbound.emplace(GL_QUERY_BUFFER, 0);
    clearErrors();
    const std::uint64_t value =
        hasTimer(features)
            ? query<GLuint64>(features.es() ? glGetQueryObjectui64vEXT : glGetQueryObjectui64v,
                              name, GL_QUERY_RESULT)
            : query<GLuint>(glGetQueryObjectuiv, name, GL_QUERY_RESULT);
    glDeleteQueries(1, &name);
    return raisedError() ? std::nullopt : std::optional(value);
}

bool hasTimer(const Features& features) {
    return features.since(33, never, "GL_ARB_timer_query") ||
           features.has("GL_EXT_disjoint_timer_query");
}

bool timerWasDisturbed(const Features& features) {
    return features.has("GL_EXT_disjoint_timer_query") && getInteger(GL_GPU_DISJOINT_EXT) != 0;
}

double wallMilliseconds(const std::function<void()>& work) {
    glFinish();
    const auto start = std::chrono::steady_clock::now();
    work();
    glFinish();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

void testTimer(Device& device, const std::function<void(const player::TimerTest&)>& use) {
    if (!hasTimer(device.features()))
        return;
    device.withHelper(0, [&](Blitter& blitter) { runTimerTests(blitter, use); });
    // What disturbed the timer before now must not void the first times.
    timerWasDisturbed(device.features());
}

} // namespace stillframe::gl
