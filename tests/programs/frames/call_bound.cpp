// A frame of many tiny draws, whose time goes into the calls themselves.
#include "tests/programs/harness/drawing.h"

#include <algorithm>
#include <cstdio>

namespace stillframe::programs {
namespace {

Frame manyDraws(int draws, std::vector<double>* frameTimes) {
    program({{GL_VERTEX_SHADER, R"(
        layout(location = 0) in vec2 corner;
        layout(location = 0) uniform vec2 place;
        void main() { gl_Position = vec4(corner + place, 0, 1); })"},
             {GL_FRAGMENT_SHADER, R"(
        layout(location = 1) uniform vec4 tint;
        layout(location = 2) uniform float scale;
        uniform sampler2D image;
        out vec4 color;
        void main() { color = tint * scale + texture(image, vec2(0)) / 4.0; })"}});
    const GLfloat corners[] = {0, 0, 0.03F, 0, 0, 0.03F};
    const GLuint array = newVertexArray();
    newBuffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    const GLuint texture = noiseTexture(1);
    return [=](int frame) {
        const double start = realMilliseconds();
        clearBackground(frame);
        for (int i = 0; i < draws; ++i) {
            const int row = i / 71 % 71;
            glBindVertexArray(array);
            glBindTexture(GL_TEXTURE_2D, texture);
            glUniform2f(0, i % 71 / 36.0F - 1, row / 36.0F - 1);
            glUniform4f(1, i % 7 / 7.0F, i % 11 / 11.0F, 0.5F, 1);
            glUniform1f(2, 0.75F);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        glFinish();
        if (frameTimes)
            frameTimes->push_back(realMilliseconds() - start);
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    std::vector<double> times;
    const auto setUp = [&] {
        return manyDraws(arguments.number("--draws", 5000),
                         arguments.has("--time") ? &times : nullptr);
    };
    run({"call_bound", {Api::Core}, setUp}, arguments, Pace::FlatOut);
    if (!times.empty()) {
        std::sort(times.begin(), times.end());
        std::printf("median frame ms %.4f\n", times[times.size() / 2]);
    }
}
