// A library's own `atexit` runs once the other threads have been killed and the drivers unloaded.
#include "wrappers/inject/process_events.h"

#include "base/os/windows/end_request.h"
#include "wrappers/inject/windows/imports.h"

#include <csignal>
#include <mutex>
#include <vector>

namespace stillframe::inject {
namespace {

struct ExitHandlers {
    std::mutex mutex;
    std::vector<void (*)()> all;
}& exitHandlers = *new ExitHandlers;

std::atomic<bool> isAboutToExit;

void onExitProcess(void(WINAPI* original)(UINT), UINT status) {
    std::vector<void (*)()> due;
    if (const std::lock_guard lock(exitHandlers.mutex); true)
        due.swap(exitHandlers.all);
    for (const auto handler : due)
        handler();
    // Later, a thread that was killed could be holding the link's lock.
    isAboutToExit = true;
    tellApisOfEnd();
    isAboutToExit = false;
    original(status);
}

void* replacementOfExit(std::string_view name, void* function) {
    static const ImportHook hooks[] = {importHook<&onExitProcess>("ExitProcess")};
    return replacementAmong(hooks, name, function);
}

const ApiImports exitImports({{}, replacementOfExit, [] {}});

} // namespace

void atProgramExit(void (*handler)()) {
    const std::lock_guard lock(exitHandlers.mutex);
    exitHandlers.all.push_back(handler);
}

// An exit resets a TCP connection, and its other end then loses what it has not read.
bool shouldAwaitServer() {
    return isAboutToExit;
}

void endIfDrawingInVain() {
    constexpr ULONGLONG betweenLooks = 250;
    constexpr int mostLooks = 3;
    static std::atomic<ULONGLONG> nextLook;
    static std::atomic<int> looksInVain;
    const ULONGLONG now = GetTickCount64();
    if (now < nextLook)
        return;
    nextLook = now + betweenLooks;
    const DWORD error = GetLastError();
    const DWORD self = GetCurrentProcessId();
    if (!os::own(OpenEventW(SYNCHRONIZE, FALSE, os::endRequestName(self).c_str())) ||
        !os::closableWindowsOf(self).empty())
        looksInVain = 0;
    else if (++looksInVain == mostLooks)
        TerminateProcess(GetCurrentProcess(), 128 + SIGTERM);
    SetLastError(error);
}

void inForkedChild(void (* /*handler*/)()) {}

} // namespace stillframe::inject
