// Habits of ordinary programs that a debugger could spoil. The first argument names one.
#include "tests/programs/harness/context.h"

#include <csignal>
#include <cstdio>
#include <ctime>
#include <dlfcn.h>
#include <fstream>
#include <map>
#include <string_view>
#include <thread>
#include <unistd.h>

namespace stillframe::programs {
namespace {

volatile std::sig_atomic_t askedToEnd = 0;

void drawFrame() {
    glClear(GL_COLOR_BUFFER_BIT);
    eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
    usleep(5000);
}

void drawUntilAsked() {
    for (const int signal : {SIGINT, SIGTERM})
        std::signal(signal, [](int) { askedToEnd = 1; });
    openDisplay({});
    std::puts("ready");
    while (askedToEnd == 0)
        drawFrame();
}

void savesSlowly() {
    drawUntilAsked();
    std::ofstream file("saved.txt");
    for (int line = 0; line < 25; ++line, usleep(100'000))
        file << line << std::endl;
}

void goesOn() {
    drawUntilAsked();
    for (;;)
        drawFrame();
}

void leavesMain() {
    std::thread([] {
        openDisplay({});
        for (int frame = 0; frame < 5; ++frame)
            drawFrame();
        EGLDisplay display = eglGetCurrentDisplay();
        eglMakeCurrent(display, nullptr, nullptr, nullptr);
        eglTerminate(display);
        std::puts("drawn");
    }).detach();
    pthread_exit(nullptr);
}

void asksForErrorsLate() {
    static int messages = 0;
    openDisplay({.api = Api::Compatibility, .debug = true});
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback([](GLenum, GLenum type, GLuint, GLenum, GLsizei, const GLchar*,
                              const void*) { messages += type == GL_DEBUG_TYPE_ERROR ? 1 : 0; },
                           nullptr);
    for (int frame = 1; frame <= 5; ++frame) {
        expect(dlopen("libabsent.so", RTLD_NOW) == nullptr, "no such library");
        glLineWidth(1);
        const char* error = dlerror();
        glBegin(GL_POINTS);
        glEnable(GL_BLEND);
        glEnd();
        std::printf("%s; error %#x; %d messages\n", error, glGetError(), messages);
        drawFrame();
    }
}

// Prints the time that it sees each frame take, in milliseconds. Each takes 700 of real time.
void slowFrames() {
    openDisplay({});
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_MONOTONIC, &time);
        return double(time.tv_sec) * 1e3 + double(time.tv_nsec) / 1e6;
    };
    for (double last = now();; drawFrame()) {
        const double start = now();
        std::printf("%.0f\n", start - last);
        last = start;
        usleep(700'000);
    }
}

void neverPresents() {
    openDisplay({});
    for (int frame = 0; frame < 20; ++frame) {
        std::uint32_t pixel = 0;
        glClear(GL_COLOR_BUFFER_BIT);
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    }
}

void drawsWithOsMesa() {
    static std::uint32_t pixels[16 * 16];
    void* library = dlopen("libOSMesa.so.8", RTLD_NOW | RTLD_GLOBAL);
    expect(library != nullptr, "OSMesa");
    void* context = reinterpret_cast<void* (*)(GLenum, void*)>(
        dlsym(library, "OSMesaCreateContext"))(GL_RGBA, nullptr);
    reinterpret_cast<GLboolean (*)(void*, void*, GLenum, GLsizei, GLsizei)>(
        dlsym(library, "OSMesaMakeCurrent"))(context, pixels, GL_UNSIGNED_BYTE, 16, 16);
    for (int frame = 0; frame < 20; ++frame) {
        glClear(GL_COLOR_BUFFER_BIT);
        glFinish();
    }
}

} // namespace
} // namespace stillframe::programs

int main(int argc, char** argv) {
    using namespace stillframe::programs;
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const std::map<std::string_view, void (*)()> habits = {
        {"saves_slowly", savesSlowly}, {"goes_on", goesOn},
        {"leaves_main", leavesMain},   {"asks_for_errors_late", asksForErrorsLate},
        {"slow_frames", slowFrames},   {"never_presents", neverPresents},
        {"osmesa", drawsWithOsMesa}};
    const auto found = habits.find(argc > 1 ? argv[1] : "");
    expect(found != habits.end(), "the name of a habit");
    found->second();
}
