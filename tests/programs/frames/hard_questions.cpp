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

// One of the last draws has the changed colour. With `covered`, the next hides it.
Frame manyDraws(int count, bool changed, bool covered) {
    colorQuadProgram();
    return [=](int frame) {
        clearBackground(frame);
        for (int at = 0; at < count; ++at) {
            const int place = covered && at == count - 8 ? at - 1 : at;
            glViewport(place % 50 * 12, place / 50 % 40 * 11, 40, 40);
            glUniform4f(0, at % 7 / 7.0F, at % 11 / 11.0F, changed && at == count - 9 ? 1 : 0.5F,
                        1);
            drawQuad();
        }
    };
}

Frame setUp(const Arguments& arguments) {
    if (arguments.has("--clouds"))
        return oneShader(clouds);
    if (arguments.has("--statements"))
        return oneShader(statements(arguments.number("--statements", 0)));
    makeCurrent(createScreen(640, 480), currentContext());
    return arguments.has("--programs")
               ? manyPrograms(arguments.number("--programs", 0))
               : manyDraws(arguments.number("--draws", 2000), arguments.has("--changed"),
                           arguments.has("--covered"));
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
