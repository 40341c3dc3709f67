// Four threads, each with a context, make 1,250 small draws into a texture each; the main thread
// then shows the four.
#include "tests/programs/harness/drawing.h"

#include <array>
#include <barrier>
#include <thread>

namespace stillframe::programs {
namespace {

constexpr int workers = 4;
constexpr int drawsOfEach = 1250;

struct Shared {
    std::barrier<> step{workers + 1};
    std::array<GLuint, workers> textures{};
    int frame = 0;
};

[[noreturn]] void work(Shared& shared, int number, EGLSurface surface, EGLContext context) {
    eglBindAPI(EGL_OPENGL_API);
    makeCurrent(surface, context);
    newFramebuffer();
    shared.textures.at(number) = attachTexture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    colorQuadProgram();
    for (;;) {
        glFinish();
        shared.step.arrive_and_wait();
        shared.step.arrive_and_wait();
        clearBackground(shared.frame);
        for (int draw = 0; draw < drawsOfEach; ++draw) {
            glViewport(draw % 36 * 3, draw / 36 * 3, 2, 2);
            glUniform4f(0, phase(draw + shared.frame), phase(number * 4), 0.5F, 1);
            glUniform1f(1, 0);
            drawQuad();
        }
    }
}

Frame fourThreads() {
    auto* shared = new Shared; // the workers use it until the process ends
    for (int number = 0; number < workers; ++number)
        std::thread(work, std::ref(*shared), number, createSurface(),
                    createContext(eglGetCurrentContext()))
            .detach();
    texturedQuadProgram();
    shared->step.arrive_and_wait();
    return [shared](int frame) {
        shared->frame = frame;
        shared->step.arrive_and_wait();
        shared->step.arrive_and_wait();
        clearBackground(frame);
        for (int number = 0; number < workers; ++number) {
            cell(number, 2);
            glBindTexture(GL_TEXTURE_2D, shared->textures.at(number));
            drawQuad();
        }
        glFinish();
    };
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    run({"four_threads", {Api::Core}, fourThreads}, Arguments(argc, argv));
}
