// A steady scene, and one frame in which something goes wrong. See README.md.
#include "tests/programs/harness/drawing.h"
#include "tests/programs/harness/scene.h"

#include <csignal>
#include <cstdlib>
#include <dlfcn.h>
#include <unistd.h>

namespace stillframe::programs {
namespace {

constexpr int square = 16;

// So long that no busy machine makes another frame as slow.
void keepAt(const std::function<void()>& work) {
    for (const double start = realMilliseconds(); realMilliseconds() < start + 700;)
        work();
}

void linkShader() {
    static int count = 0;
    const GLuint made = link(
        attach({{GL_VERTEX_SHADER, quadVertexSource},
                {GL_FRAGMENT_SHADER, "out vec4 color; void main() { color = vec4(" +
                                         std::to_string(realMilliseconds() + ++count) + "); }"}}));
    glDeleteProgram(made);
}

void readBack() {
    std::vector<std::uint32_t> pixels(std::size_t{surfaceSize} * surfaceSize);
    for (int turn = 0; turn < 8; ++turn)
        glReadPixels(0, 0, surfaceSize, surfaceSize, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
}

void crashInDriver() {
    glEnableVertexAttribArray(1);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    glDrawElements(GL_TRIANGLES, 300, GL_UNSIGNED_INT, offset(16));
    glFinish();
}

void stall(const std::string& fault) {
    if (fault == "link")
        keepAt(linkShader);
    if (fault == "read-back")
        keepAt(readBack);
    if (fault == "own-code")
        keepAt([] {});
    if (fault == "crash")
        crashInDriver();
    if (fault == "kill")
        std::raise(SIGKILL);
    if (fault == "_exit")
        _exit(0);
    if (fault == "exec")
        execlp("sleep", "sleep", "1", nullptr);
    if (void* trigger = dlsym(RTLD_DEFAULT, "stillframe_capture_next_frame"); fault == "trigger")
        reinterpret_cast<void (*)()>(trigger)();
}

void drawSquare(int x, int y, float red, float green, float blue) {
    glViewport(x, y, square, square);
    glUniform4f(0, red, green, blue, 1);
    drawQuad();
}

// Each frame adds 1 to the red of a texture, which is shown at the top left.
Frame trail(GLuint colors) {
    const GLuint framebuffer = newFramebuffer();
    const GLuint texture = attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glBlendFunc(GL_ONE, GL_ONE);
    return [=, showing = texturedQuadProgram()](int) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glEnable(GL_BLEND);
        drawSquare(0, 0, 1 / 255.0F, 0, 0);
        glDisable(GL_BLEND);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glUseProgram(showing);
        glBindTexture(GL_TEXTURE_2D, texture);
        glViewport(0, surfaceSize - square, surfaceSize, surfaceSize);
        drawQuad();
        glUseProgram(colors);
    };
}

Frame steadyScene(const Arguments& arguments) {
    const std::string kind = arguments.has("--fault") ? arguments.text("--fault") : "";
    const GLuint colors = colorQuadProgram();
    const Frame addTrail = arguments.has("--trail") ? trail(colors) : Frame();
    const GLuint ballast = noiseTexture(1, arguments.number("--ballast", 1));
    glUseProgram(colors);
    return [=](int frame) {
        const int at = arguments.number("--at", 0);
        const std::string fault = frame == at ? kind : "";
        const float shade = kind == "cut" && frame >= at ? 0.75F : 0.25F;
        glClearColor(shade, shade, shade, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        // To and fro, and a quicker one that is never where it was.
        constexpr int way = surfaceSize - square;
        drawSquare(std::abs(frame * 2 % (2 * way) - way), 8, 1, 1, 0);
        drawSquare(frame * 37 % way, 32, 0, 1, 1);
        drawSquare(24, 72, fault == "uniform" ? 1 : 0, 0, 1);
        if (fault != "missing")
            drawSquare(88, 72, 0, 1, 0);
        glBindTexture(GL_TEXTURE_2D, ballast);
        stall(fault);
        if (addTrail)
            addTrail(frame);
        usleep(1000 * arguments.number("--sleep", 0));
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    const Arguments arguments(argc, argv);
    run({"one_fault", {.api = Api::Compatibility}, [&] { return steadyScene(arguments); }},
        arguments);
}
