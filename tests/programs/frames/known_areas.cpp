// A frame whose sample counts are known exactly, with one draw far costlier than the rest.
#include "tests/programs/harness/drawing.h"

namespace stillframe::programs {
namespace {

struct Rectangle {
    int x, y, width, height;
    float depth;
    float red, green, blue;
    bool costly = false;
};

// Draws 2 to 6. The README has the samples that each one passes.
constexpr Rectangle rectangles[] = {
    {0, 0, 64, 64, 0, 1, 0, 0},         {16, 16, 32, 32, 0.5F, 1, 1, 1}, // wholly behind the first
    {48, 0, 32, 16, 0.5F, 0, 1, 0},                                      // half behind it
    {0, 64, 128, 64, 0, 0, 0, 1, true}, {100, 20, 10, 10, 0, 1, 1, 0},
};

Frame knownAreas() {
    const GLuint cheap = colorQuadProgram();
    // Each turn needs the one before, so no GPU can hide the cost by running them side by side.
    const GLuint costly = quadProgram(R"(
        layout(location = 0) uniform vec4 tint;
        void main() {
            float value = uv.x + uv.y;
            for (int i = 0; i < 2000; ++i)
                value = sin(value) + 0.001 * uv.x;
            color = tint + vec4(0, value, 0, 0);
        })");
    glEnable(GL_DEPTH_TEST);
    return [=](int frame) {
        clearBackground(frame);
        for (const Rectangle& area : rectangles) {
            glViewport(area.x, area.y, area.width, area.height);
            glUseProgram(area.costly ? costly : cheap);
            glUniform4f(0, area.red, area.green, area.blue, 1);
            if (!area.costly)
                glUniform1f(1, area.depth);
            drawQuad();
        }
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    run({"known_areas", {Api::Core}, knownAreas}, Arguments(argc, argv));
}
