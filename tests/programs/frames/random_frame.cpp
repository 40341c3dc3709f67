// A frame of random clears, uploads and squares, chosen by --seed N. --change N alters one value of
// step N. With --truth it asks the driver about each step, and prints a line of JSON for it.
#include "tests/programs/harness/drawing.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <random>
#include <string_view>

namespace stillframe::programs {
namespace {

constexpr int side = 16;
constexpr int stepCount = 16;
constexpr std::array<std::array<int, 2>, 4> watched{{{3, 3}, {8, 7}, {12, 5}, {6, 13}}};

using Box = std::array<int, 4>; // x, y, width and height

struct Step {
    enum class Kind : std::uint8_t { Clear, Upload, Square } kind;
    Box box, scissor;
    std::array<float, 8> colors;
    float depth;
    GLbitfield cleared;
    GLenum depthFunction, stencilFunction, stencilOperation, source, destination, equation;
    int reference;
    bool backwards, clips, culls, scissors, discards, testsStencil, testsDepth, writesDepth, blends;
    bool writesColor;
};

class Dice {
public:
    explicit Dice(int seed) : m_engine(seed) {}
    int below(int limit) { return int(m_engine() % limit); }
    bool oneIn(int count) { return below(count) == 0; }
    GLenum among(std::initializer_list<GLenum> all) { return all.begin()[below(int(all.size()))]; }
    Box box() {
        const int x = below(side / 2);
        const int y = below(side / 2);
        return {x, y, side - x - below(side / 3), side - y - below(side / 3)};
    }

private:
    std::mt19937 m_engine;
};

Step roll(Dice& dice) {
    const auto factor = [&] {
        return dice.among({GL_ONE, GL_ZERO, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_DST_COLOR,
                           GL_ONE_MINUS_SRC_COLOR, GL_DST_ALPHA, GL_CONSTANT_COLOR});
    };
    Step step{Step::Kind(std::min(dice.below(9), 2)), dice.box(), dice.box()};
    for (float& channel : step.colors)
        channel = float(dice.below(11) - 1) / 8;
    step.depth = float(dice.below(9) - 4) / (dice.oneIn(8) ? 3.0F : 5.0F);
    step.cleared = dice.among({GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT});
    step.depthFunction = dice.among({GL_LESS, GL_LEQUAL, GL_GREATER, GL_NOTEQUAL});
    step.stencilFunction = GL_NEVER + dice.below(8);
    step.stencilOperation = dice.among({GL_KEEP, GL_REPLACE, GL_INCR, GL_INVERT, GL_DECR_WRAP});
    step.source = factor();
    step.destination = factor();
    step.equation = dice.among({GL_FUNC_ADD, GL_FUNC_ADD, GL_FUNC_REVERSE_SUBTRACT, GL_MAX});
    step.reference = dice.below(3);
    for (bool* flag : {&step.backwards, &step.culls, &step.scissors, &step.testsStencil})
        *flag = dice.oneIn(3);
    for (bool* flag : {&step.clips, &step.discards})
        *flag = dice.oneIn(5);
    for (bool* flag : {&step.testsDepth, &step.writesDepth, &step.blends})
        *flag = !dice.oneIn(3);
    step.writesColor = !dice.oneIn(8);
    return step;
}

void toggle(GLenum cap, bool on) {
    (on ? glEnable : glDisable)(cap);
}

// The first `causes` of these apply.
constexpr std::array verdicts{"clipped", "culled", "scissor", "discarded", "stencil", "depth"};

void setState(const Step& step, std::size_t causes = verdicts.size()) {
    toggle(GL_DEPTH_CLAMP, causes == 0);
    glUniform1i(5, causes > 0 && step.clips);
    toggle(GL_CULL_FACE, causes > 1 && step.culls);
    toggle(GL_SCISSOR_TEST, causes > 2 && step.scissors);
    glUniform1i(4, causes > 3 && step.discards);
    toggle(GL_STENCIL_TEST, causes > 4 && step.testsStencil);
    toggle(GL_DEPTH_TEST, causes > 5 && step.testsDepth);
    toggle(GL_BLEND, step.blends);
    glScissor(step.scissor[0], step.scissor[1], step.scissor[2], step.scissor[3]);
    glFrontFace(step.backwards ? GL_CW : GL_CCW);
    glDepthFunc(step.depthFunction);
    glDepthMask(step.writesDepth);
    glStencilFunc(step.stencilFunction, step.reference, 0xFF);
    glStencilOp(GL_KEEP, GL_INCR, step.stencilOperation);
    glStencilMask(0xFF);
    glBlendFunc(step.source, step.destination);
    glBlendEquation(step.equation);
    glColorMask(step.writesColor, step.writesColor, step.writesColor, step.writesColor);
    glUniform4iv(0, 1, step.box.data());
    glUniform1f(1, step.depth);
    glUniform4fv(2, 2, step.colors.data());
}

GLuint samplesOfSquare() {
    GLuint query = 0;
    GLuint samples = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    drawQuad();
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    glDeleteQueries(1, &query);
    return samples;
}

void maskAll() {
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    glStencilMask(0);
}

// Asks the driver, with one more cause of rejection each time.
const char* verdictAt(const Step& step, int x, int y) {
    const auto [left, bottom, width, height] = step.scissor;
    const bool inside = x >= left && x < left + width && y >= bottom && y < bottom + height;
    for (std::size_t causes = 0; causes <= verdicts.size(); ++causes) {
        setState(step, causes);
        maskAll();
        glScissor(x, y, glIsEnabled(GL_SCISSOR_TEST) && !inside ? 0 : 1, 1);
        glEnable(GL_SCISSOR_TEST);
        if (samplesOfSquare() == 0)
            return causes == 0 ? "absent" : verdicts.at(causes - 1);
    }
    return "passed";
}

void printVerdicts(const Step& step) {
    std::printf(R"("verdicts": [)");
    for (const auto& pixel : watched)
        std::printf(R"(%s"%s")", &pixel == watched.data() ? "" : ", ",
                    verdictAt(step, pixel[0], pixel[1]));
    setState(step);
    maskAll();
    std::printf(R"(], "samples": %u, "writes": %d, )", samplesOfSquare(), int(step.writesColor));
    std::printf(R"("output": [%g, %g, %g, %g], )", step.colors[0], step.colors[1], step.colors[2],
                step.colors[3]);
}

void printContents() {
    constexpr std::size_t area = std::size_t{side} * side;
    std::vector<float> all(area * 10);
    glDisable(GL_FRAMEBUFFER_SRGB);
    for (const GLenum output : {1, 0}) {
        glReadBuffer(GL_COLOR_ATTACHMENT0 + output);
        glReadPixels(0, 0, side, side, GL_RGBA, GL_FLOAT, &all[area * 4 * output]);
    }
    glEnable(GL_FRAMEBUFFER_SRGB);
    glReadPixels(0, 0, side, side, GL_DEPTH_COMPONENT, GL_FLOAT, &all[area * 8]);
    std::array<std::uint8_t, area> stencil{};
    glReadPixels(0, 0, side, side, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, stencil.data());
    std::ranges::copy(stencil, &all[area * 9]);
    std::printf(R"("pixels": [)");
    for (const auto& pixel : watched) {
        const std::size_t at = pixel[1] * side + pixel[0];
        std::printf("%s[%.9g, %.9g, %.9g, %.9g, %.9g, %g]", &pixel == watched.data() ? "" : ", ",
                    all[at * 4], all[at * 4 + 1], all[at * 4 + 2], all[at * 4 + 3],
                    all[area * 8 + at], all[area * 9 + at]);
    }
    std::printf("], \"hash\": %zu}\n",
                std::hash<std::string_view>()(
                    {reinterpret_cast<const char*>(all.data()), all.size() * sizeof(float)}));
}

void perform(const Step& step, bool truth) {
    constexpr std::array kinds{"clear", "upload", "square"};
    if (truth)
        std::printf(R"({"kind": "%s", )", kinds.at(std::size_t(step.kind)));
    if (truth && step.kind == Step::Kind::Square)
        printVerdicts(step);
    setState(step);
    if (step.kind == Step::Kind::Square) {
        drawQuad();
    } else if (step.kind == Step::Kind::Clear) {
        glClearColor(step.colors[0], step.colors[1], step.colors[2], step.colors[3]);
        glClearDepth(step.depth / 2 + 0.5);
        glClear(step.cleared);
    } else {
        const auto [x, y, width, height] = step.box;
        glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, width, height, GL_RGBA, GL_UNSIGNED_BYTE,
                        noise(std::size_t{4} * width * height, step.reference).data());
    }
    if (truth)
        printContents();
}

void makeTargets(GLenum format) {
    newFramebuffer();
    for (const auto& [point, kind] :
         {std::pair<GLenum, GLenum>{GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8},
          {GL_COLOR_ATTACHMENT1, GL_RGBA16F},
          {GL_COLOR_ATTACHMENT0, format}}) {
        const GLuint texture = newTexture(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, kind, side, side);
        glFramebufferTexture(GL_FRAMEBUFFER, point, texture, 0);
    }
    constexpr GLenum both[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glDrawBuffers(2, both);
    expectComplete();
}

Frame setUp(const Arguments& arguments) {
    const int seed = arguments.number("--seed", 1);
    constexpr std::array<GLenum, 4> formats{GL_RGBA8, GL_RGBA16F, GL_SRGB8_ALPHA8, GL_RGBA32F};
    // The frames leave the window alone, and it may start with any pixels.
    clearBackground(0);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 8, 8);
    clearBackground(1);
    glDisable(GL_SCISSOR_TEST);
    makeTargets(formats.at(seed % formats.size()));
    Dice dice(seed);
    std::vector<Step> steps{
        {.kind = Step::Kind::Clear,
         .colors = {0.25F, 0.5F, 0.75F, 0.5F},
         .depth = 0.5F,
         .cleared = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT,
         .depthFunction = GL_LESS,
         .stencilFunction = GL_ALWAYS,
         .stencilOperation = GL_KEEP,
         .equation = GL_FUNC_ADD,
         .writesDepth = true,
         .writesColor = true}};
    while (steps.size() < stepCount)
        steps.push_back(roll(dice));
    if (const int changed = arguments.number("--change", 0)) {
        Step& step = steps.at(changed);
        *std::array{&step.colors[0], &step.colors[5], &step.depth}.at(changed % 3) += 0.125F;
    }
    newVertexArray();
    program({{GL_VERTEX_SHADER, R"(
        layout(location = 0) uniform ivec4 box;
        layout(location = 1) uniform float depth;
        layout(location = 5) uniform bool clips;
        void main() {
            vec2 corner = vec2(box.xy + box.zw * ivec2(gl_VertexID & 1, gl_VertexID >> 1));
            gl_Position = vec4(corner / 8.0 - 1.0, depth, 1);
            gl_ClipDistance[0] = clips ? corner.x - 8.0 : 1.0;
        })"},
             {GL_FRAGMENT_SHADER, R"(
        layout(location = 2) uniform vec4 colors[2];
        layout(location = 4) uniform bool discards;
        out vec4 results[2];
        void main() {
            if (discards && gl_FragCoord.y < 8.0)
                discard;
            results = colors;
        })"}});
    glEnable(GL_CLIP_DISTANCE0);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glDisable(GL_DITHER);
    glBlendColor(0.5F, 0.25F, 1, 0.75F);
    glViewport(0, 0, side, side);
    return [steps, truth = arguments.has("--truth")](int /*frame*/) {
        for (const Step& step : steps)
            perform(step, truth);
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    run({"random_frame", {}, [&] { return setUp(arguments); }}, arguments);
}
