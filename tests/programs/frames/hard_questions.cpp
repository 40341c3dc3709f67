// Frames on which a debugger's answers are slow: one long shader, many programs, or many draws.
#include "tests/programs/harness/drawing.h"

#include <cstdio>

namespace stillframe::programs {
namespace {

// Its functions call each other, so a compiler makes many copies of each line.
const char* const clouds = R"(
float scatter(vec2 corner) {
    vec2 mixed = fract(corner * vec2(0.2137, 0.7919));
    mixed += mixed.yx * mixed * 23.0;
    return fract(mixed.x * (mixed.y + 3.0));
}
float smoothed(vec2 place) {
    vec2 corner = floor(place);
    vec2 within = place - corner;
    within = smoothstep(0.0, 1.0, within);
    float lowLeft = scatter(corner);
    float lowRight = scatter(corner + vec2(1, 0));
    float highLeft = scatter(corner + vec2(0, 1));
    float highRight = scatter(corner + 1.0);
    return mix(mix(lowLeft, lowRight, within.x), mix(highLeft, highRight, within.x), within.y);
}
float octaves(vec2 place) {
    float sum = 0.0, weight = 0.5;
    for (int octave = 0; octave < 4; ++octave) {
        sum += weight * smoothed(place);
        place *= 1.97;
        weight /= 2.0;
    }
    return sum;
}
float above(vec3 place) {
    float height = octaves(place.xz + octaves(place.zx));
    return place.y - height;
}
void main() {
    vec3 place = vec3(0, 2, 0), way = normalize(vec3(uv.x - 0.5, uv.y - 1.5, 1));
    for (int turn = 0; turn < 40; ++turn) {
        float gap = above(place);
        if (gap < 0.01) break;
        place += way * gap * 0.7;
    }
    vec2 small = vec2(0.01, 0);
    vec3 slope = vec3(above(place + small.xyy) - above(place - small.xyy),
                      above(place + small.yxy) - above(place - small.yxy),
                      above(place + small.yyx) - above(place - small.yyx));
    float light = normalize(slope).y * clamp(above(place + slope * 10.0) * 5.0, 0.0, 1.0);
    color = vec4(vec3(light), 1);
})";

// Statement N, from 0, stands on a line of its own and adds N % 5 / 64 to the swapped pair.
std::string statements(int count) {
    std::string source = "void main() {\nvec2 pair = floor(uv * 8.0);\n";
    for (int at = 0; at < count; ++at)
        source += "pair = pair.yx * -0.75 + " + std::to_string(at % 5) + ".0 / 64.0;\n";
    return source + "color = vec4(pair, 0, 1); }";
}

Frame oneShader(const std::string& source) {
    colorQuadProgram();
    drawQuad();
    glFinish();
    const double start = realMilliseconds();
    quadProgram(source);
    drawQuad();
    glFinish();
    std::printf("compiling and drawing ms %.1f\n", realMilliseconds() - start);
    return [](int frame) {
        clearBackground(frame);
        drawQuad();
    };
}

Frame manyPrograms(int count) {
    std::vector<GLuint> programs;
    programs.reserve(count);
    for (int at = 0; at < count; ++at)
        programs.push_back(quadProgram("void main() { color = vec4(sin(uv * " +
                                       std::to_string(at + 1) + ".0), 0.5, 1); }"));
    return [=](int frame) {
        clearBackground(frame);
        for (int at = 0; at < count; ++at) {
            glUseProgram(programs[at]);
            glViewport(at % 25 * 25, at / 25 % 20 * 24, 30, 30);
            drawQuad();
        }
    };
}

// One of the last draws has the changed colour. With `covered`, the next hides it. With `wide`, the
// viewport does not tell where each lands.
Frame manyDraws(int count, bool changed, bool covered, bool wide) {
    newVertexArray();
    program({{GL_VERTEX_SHADER, R"(
        layout(location = 1) uniform vec4 place;
        void main() {
            gl_Position = vec4(place.xy + vec2(gl_VertexID & 1, gl_VertexID >> 1) * place.zw, 0, 1);
        })"},
             {GL_FRAGMENT_SHADER, R"(
        layout(location = 0) uniform vec4 tint;
        out vec4 color;
        void main() { color = tint; })"}});
    glUniform4f(1, -1, -1, 2, 2);
    glViewport(0, 0, 640, 480);
    return [=](int frame) {
        clearBackground(frame);
        for (int at = 0; at < count; ++at) {
            const int place = covered && at == count - 8 ? at - 1 : at;
            const int x = place % 50 * 12;
            const int y = place / 50 % 40 * 11;
            if (wide)
                glUniform4f(1, x / 320.0F - 1, y / 240.0F - 1, 40 / 320.0F, 40 / 240.0F);
            else
                glViewport(x, y, 40, 40);
            glUniform4f(0, at % 7 / 7.0F, at % 11 / 11.0F, changed && at == count - 9 ? 1 : 0.5F,
                        1);
            drawQuad();
        }
    };
}

// Draw N, from 0, fills 8 by 8 pixels at x = 8 N with the frame's number as red. It takes that from
// a large buffer, where the next frame's number is put just afterwards.
Frame rewrittenBuffer() {
    constexpr int draws = 80;
    constexpr GLintptr step = 256;
    constexpr GLintptr start = (8 << 20) - draws / 2 * step;
    quadProgram("layout(binding = 0) uniform Given { int red; };"
                "void main() { color = vec4(red, 255, 0, 255) / 255.0; }");
    const std::vector<std::uint8_t> zeros(9 << 20);
    const GLuint buffer = newBuffer(GL_UNIFORM_BUFFER, zeros.size(), zeros.data());
    glViewport(0, 0, 640, 480);
    return [=](int frame) {
        glDisable(GL_SCISSOR_TEST);
        glClearColor(0, 0, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glEnable(GL_SCISSOR_TEST);
        const int next = frame + 1;
        for (int at = 0; at < draws; ++at) {
            glScissor(8 * at, 0, 8, 8);
            glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, start + at * step, 16);
            drawQuad();
            glBufferSubData(GL_UNIFORM_BUFFER, start + at * step, sizeof next, &next);
        }
    };
}

// Forty draws each to a texture, to levels 1 and 0 of another, and to the window. Draw N of each,
// from 0, adds 1 to the red of 2 by 2 pixels at x = 2 N. Nothing is cleared after the start.
Frame addingTargets() {
    quadProgram("void main() { color = vec4(1, 0, 0, 0) / 255.0; }");
    const auto texture = [](int levels) {
        const GLuint made = newTexture(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, levels, GL_RGBA8, 256, 256);
        return made;
    };
    const GLuint plain = texture(1);
    const GLuint mipped = texture(2);
    glBindTexture(GL_TEXTURE_2D, 0);
    std::vector<GLuint> targets;
    for (const auto& [image, level] : {std::pair{plain, 0}, {mipped, 1}, {mipped, 0}}) {
        targets.push_back(newFramebuffer());
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, image, level);
    }
    targets.push_back(0);
    glClearColor(0, 0, 0, 1);
    for (const GLuint target : targets) {
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    glViewport(0, 0, 640, 480);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glEnable(GL_SCISSOR_TEST);
    return [=](int) {
        for (const GLuint target : targets) {
            glBindFramebuffer(GL_FRAMEBUFFER, target);
            for (int at = 0; at < 40; ++at) {
                glScissor(2 * at, 0, 2, 2);
                drawQuad();
            }
        }
    };
}

// Draw 12 has the changed colour, in the second viewport. The next covers it there.
Frame secondViewport(bool changed) {
    newVertexArray();
    program({{GL_VERTEX_SHADER, "void main() {}"},
             {GL_GEOMETRY_SHADER, R"(
        layout(points) in;
        layout(triangle_strip, max_vertices = 4) out;
        void main() {
            for (int at = 0; at < 4; ++at) {
                gl_ViewportIndex = 1;
                gl_Position = vec4(vec2(at & 1, at >> 1) * 2.0 - 1.0, 0, 1);
                EmitVertex();
            }
        })"},
             {GL_FRAGMENT_SHADER, R"(
        layout(location = 0) uniform vec4 tint;
        out vec4 color;
        void main() { color = tint; })"}});
    glEnable(GL_SCISSOR_TEST);
    glScissorIndexed(0, 0, 0, 8, 8);
    glScissorIndexed(1, 100, 100, 10, 10);
    glViewportIndexedf(1, 100, 100, 10, 10);
    return [=](int) {
        for (int draw = 1; draw <= 20; ++draw) {
            glUniform4f(0, changed && draw == 12 ? 1 : 0, 0, 1, 1);
            glDrawArrays(GL_POINTS, 0, 1);
        }
    };
}

Frame setUp(const Arguments& arguments) {
    if (arguments.has("--clouds"))
        return oneShader(clouds);
    if (arguments.has("--statements"))
        return oneShader(statements(arguments.number("--statements", 0)));
    makeCurrent(createScreen(640, 480), currentContext());
    if (arguments.has("--rewritten"))
        return rewrittenBuffer();
    if (arguments.has("--adding"))
        return addingTargets();
    if (arguments.has("--second-viewport"))
        return secondViewport(arguments.has("--changed"));
    return arguments.has("--programs")
               ? manyPrograms(arguments.number("--programs", 0))
               : manyDraws(arguments.number("--draws", 2000), arguments.has("--changed"),
                           arguments.has("--covered"), arguments.has("--wide"));
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    // A driver on Vulkan would otherwise submit many frames at once.
    const auto finishing = [&] {
        return [draw = setUp(arguments)](int frame) {
            draw(frame);
            glFinish();
        };
    };
    run({"hard_questions", {Api::Core}, finishing}, arguments, Pace::FlatOut);
}
