#include "wrappers/gl/backend/profile/timer_check.h"

#include "player/player_loop.h"

#include <chrono>
#include <fmt/format.h>

namespace stillframe::gl {
namespace {

constexpr GLsizei side = 256;
constexpr double longEnoughMilliseconds = 4;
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

struct Reading {
    double timer = 0;
    double wall = 0;
};

Reading measure(const Features& features, GLuint query, GLsizei layers) {
    player::reportActivity("checking the timer");
    const double wall = wallMilliseconds([&] {
        glBeginQuery(GL_TIME_ELAPSED, query);
        glDrawArraysInstanced(GL_TRIANGLES, 0, 3, layers);
        glEndQuery(GL_TIME_ELAPSED);
    });
    return {double(readQuery(features, query).value_or(0)) / 1e6, wall};
}

Reading measureCostlyDraw(Blitter& blitter) {
    const Features& features = blitter.features();
    const std::string version =
        features.es() ? "#version 300 es\nprecision highp float;\n" : "#version 140\n";
    const GLuint program = buildProgram(
        {{GL_VERTEX_SHADER, version + vertexShader}, {GL_FRAGMENT_SHADER, version + costlyShader}});
    GLuint target = 0;
    GLuint query = 0;
    glGenRenderbuffers(1, &target);
    glGenQueries(1, &query);
    const ScopeExit cleanUp([&] {
        blitter.select({}, Aspect::Color);
        glDeleteQueries(1, &query);
        glDeleteRenderbuffers(1, &target);
        glDeleteProgram(program);
    });
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, side, side);
    blitter.select({GL_RENDERBUFFER, target}, Aspect::Color);
    glViewport(0, 0, side, side);
    glUseProgram(program);
    // The first use compiles the shader, and a context's first query may read anything.
    GLsizei layers = 1;
    measure(features, query, layers);
    for (GLint turns = 16; layers < 1024; turns < mostTurns ? turns *= 2 : layers *= 2) {
        glUniform1i(glGetUniformLocation(program, "turns"), turns);
        if (std::min(measure(features, query, layers).wall,
                     measure(features, query, layers).wall) >= longEnoughMilliseconds)
            break;
    }
    std::array<Reading, 5> readings;
    std::ranges::generate(readings, [&] { return measure(features, query, layers); });
    std::ranges::sort(readings, {}, [](const Reading& one) { return one.timer / one.wall; });
    return readings[readings.size() / 2];
}

} // namespace

bool hasTimer(const Features& features) {
    return features.since(33, never, "GL_ARB_timer_query") ||
           features.has("GL_EXT_disjoint_timer_query");
}

bool timerWasDisturbed(const Features& features) {
    return features.has("GL_EXT_disjoint_timer_query") && getInteger(GL_GPU_DISJOINT_EXT) != 0;
}

std::optional<std::uint64_t> readQuery(const Features& features, GLuint name) {
    std::optional<ScopedBuffer> unbound;
    if (features.since(44, never, "GL_ARB_query_buffer_object"))
        unbound.emplace(GL_QUERY_BUFFER, 0);
    clearErrors();
    const std::uint64_t value =
        hasTimer(features)
            ? query<GLuint64>(features.es() ? glGetQueryObjectui64vEXT : glGetQueryObjectui64v,
                              name, GL_QUERY_RESULT)
            : query<GLuint>(glGetQueryObjectuiv, name, GL_QUERY_RESULT);
    return raisedError() ? std::nullopt : std::optional(value);
}

double wallMilliseconds(const std::function<void()>& work) {
    glFinish();
    const auto start = std::chrono::steady_clock::now();
    work();
    glFinish();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

TimerVerdict checkTimer(Device& device) {
    const std::string instead =
        "so each draw is timed by the wall clock between two glFinish calls, "
        "which includes the driver's work on the CPU.";
    if (!hasTimer(device.features()))
        return {false, "The driver has no timer queries, " + instead};
    // On a busy machine they can pass the check below by chance.
    if (device.driver().starts_with("llvmpipe"))
        return {false, "llvmpipe's timer queries miss much of a draw's work, " + instead};
    Reading reading;
    device.withHelper(0, [&](Blitter& blitter) { reading = measureCostlyDraw(blitter); });
    // What disturbed the timer before now must not void the first times.
    timerWasDisturbed(device.features());
    // The wall clock also counts handing the draw over, so it may be somewhat longer.
    const bool sound = reading.timer > 0.7 * reading.wall && reading.timer < 1.1 * reading.wall;
    return {sound,
            fmt::format("The driver's timer read {:.2f} ms for a test draw that took {:.2f} ms, {}",
                        reading.timer, reading.wall,
                        sound ? "so its timer queries are used." : instead)};
}

} // namespace stillframe::gl
