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

// `launcher --win-exec|--as-user COMMAND...` starts that command in that way, and exits at once.
const Scene launcher("launcher", -1, []() -> Frame {
    std::string line = std::strchr(std::strstr(GetCommandLineA(), " launcher ") + 10, ' ') + 1;
    STARTUPINFOA startup{sizeof startup};
    PROCESS_INFORMATION child{};
    HANDLE token = nullptr;
    if (hasOption("--win-exec"))
        expect(WinExec("no-such-program", SW_SHOW) == ERROR_FILE_NOT_FOUND &&
                   WinExec(line.c_str(), SW_SHOW) > 31,
               "WinExec to tell a missing program from one that starts");
    else
        expect(OpenProcessToken(GetCurrentProcess(), TOKEN_ALL_ACCESS, &token) &&
                   CreateProcessAsUserA(token, nullptr, line.data(), nullptr, nullptr, TRUE, 0,
                                        nullptr, nullptr, &startup, &child),
               "the child to start");
    return {};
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
