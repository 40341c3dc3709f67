// Preloaded by the benchmark, it times a program's frames from outside any tool's hooks. After
// STOPWATCH_FRAMES frames, and STOPWATCH_SECONDS from the third, it prints each one's milliseconds,
// and ends the program. It also has RenderDoc, if that is loaded, capture frame STOPWATCH_CAPTURE,
// under the name STOPWATCH_FILE. With STOPWATCH_TURNS, it runs only when it is told to.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <dlfcn.h>
#include <fcntl.h>
#include <string>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

namespace {

// By a raw system call, which no preloaded library can slow or stop.
double milliseconds(clockid_t clock = CLOCK_MONOTONIC) {
    timespec now{};
    ::syscall(SYS_clock_gettime, clock, &now);
    return double(now.tv_sec) * 1e3 + double(now.tv_nsec) / 1e6;
}

std::size_t setting(const char* name) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::strtoul(text, nullptr, 10) : 0;
}

// RenderDoc sees no frames on a pbuffer, so its in-application API marks them.
void steerRenderDoc(std::size_t framesDone) {
    // Positions in its table of functions, version 1.1.2.
    enum { MaskOverlayBits = 8, SetPathTemplate = 11, StartCapture = 19, EndCapture = 21 };
    static const auto getApi =
        reinterpret_cast<int (*)(int, void***)>(::dlsym(RTLD_DEFAULT, "RENDERDOC_GetAPI"));
    void** api = nullptr;
    if (getApi == nullptr || getApi(10102, &api) != 1)
        return;
    const std::size_t wanted = setting("STOPWATCH_CAPTURE");
    if (framesDone == 1) {
        reinterpret_cast<void (*)(unsigned, unsigned)>(api[MaskOverlayBits])(0, 0);
        reinterpret_cast<void (*)(const char*)>(api[SetPathTemplate])(
            std::getenv("STOPWATCH_FILE"));
    }
    if (framesDone + 1 == wanted || framesDone == wanted)
        reinterpret_cast<void (*)(void*, void*)>(
            api[framesDone == wanted ? EndCapture : StartCapture])(nullptr, nullptr);
}

// It waits for a number of frames on the pipe PATH.go, runs them, and writes the milliseconds of
// processor and clock that they took to PATH.done. With 0 frames it ends.
void takeTurns(const std::string& path) {
    static const int go = ::open((path + ".go").c_str(), O_RDWR | O_CLOEXEC);
    static const int done = ::open((path + ".done").c_str(), O_RDWR | O_CLOEXEC);
    static int left = 1;
    static std::array<double, 2> start{};
    if (--left > 0)
        return;
    const auto clocks = [] {
        return std::array{milliseconds(CLOCK_PROCESS_CPUTIME_ID), milliseconds()};
    };
    const std::array end = clocks();
    const std::array taken{end[0] - start[0], end[1] - start[1]};
    if (::write(done, taken.data(), sizeof taken) < 0 || ::read(go, &left, sizeof left) <= 0 ||
        left == 0)
        ::_exit(0);
    start = clocks();
}

} // namespace

extern "C" void stopwatchFrameEnded() {
    static const char* const turns = std::getenv("STOPWATCH_TURNS");
    if (turns != nullptr)
        return takeTurns(turns);
    static std::vector<double> ends{milliseconds()};
    steerRenderDoc(ends.size());
    ends.push_back(milliseconds());
    if (ends.size() <= std::max<std::size_t>(setting("STOPWATCH_FRAMES"), 3) ||
        ends.back() - ends[3] < 1e3 * double(setting("STOPWATCH_SECONDS")))
        return;
    std::printf("frame ms:");
    for (std::size_t frame = 1; frame < ends.size(); ++frame)
        std::printf(" %.4f", ends[frame] - ends[frame - 1]);
    std::printf("\n");
    std::fflush(stdout);
    ::_exit(0);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void SDL_GL_SwapWindow(void* window) {
    static const auto swap = reinterpret_cast<void (*)(void*)>(
        ::dlsym(::dlopen("libSDL2-2.0.so.0", RTLD_NOW), "SDL_GL_SwapWindow"));
    swap(window);
    stopwatchFrameEnded();
}

// SDL finds its own, so this is only for programs that link to it.
extern "C" void glXSwapBuffers(void* display, unsigned long drawable) {
    static const auto swap =
        reinterpret_cast<void (*)(void*, unsigned long)>(::dlsym(RTLD_NEXT, "glXSwapBuffers"));
    swap(display, drawable);
    stopwatchFrameEnded();
}
