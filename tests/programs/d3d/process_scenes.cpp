// Scenes that are the same for each version.
#include "tests/programs/d3d/scene.h"

#include <mmsystem.h>

#include <cstdio>
#include <cstring>

namespace scenes {
namespace {

// `parent COMMAND...` runs that command with an empty environment, and exits as it does.
const Scene parent("parent", -1, []() -> Frame {
    std::string line = std::strstr(GetCommandLineA(), " parent ") + 8;
    STARTUPINFOA startup{sizeof startup};
    PROCESS_INFORMATION child{};
    char environment[] = "EMPTY=1\0";
    expect(CreateProcessA(nullptr, line.data(), nullptr, nullptr, TRUE, 0, environment, nullptr,
                          &startup, &child),
           "the child to start");
    DWORD status = 1;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    ExitProcess(status);
});

// Prints four clocks each frame, in milliseconds.
const Scene clocks("clocks", 0, []() -> Frame {
    return [](int) {
        LARGE_INTEGER count;
        LARGE_INTEGER rate;
        FILETIME now;
        QueryPerformanceCounter(&count);
        QueryPerformanceFrequency(&rate);
        GetSystemTimeAsFileTime(&now);
        std::printf("%lld %lu %lu %llu\n", count.QuadPart * 1000 / rate.QuadPart, GetTickCount(),
                    timeGetTime(),
                    (ULONGLONG(now.dwHighDateTime) << 32 | now.dwLowDateTime) / 10000);
        std::fflush(stdout);
    };
});

} // namespace
} // namespace scenes
