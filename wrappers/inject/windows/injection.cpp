#include "wrappers/inject/windows/injection.h"

#include "base/os/module.h"
#include "base/os/windows/text.h"
#include "protocol/link/bridge.h"

namespace stillframe::inject {
namespace {

// With a final backslash.
std::wstring ownFolder() {
    const std::wstring path = os::widen(os::modulePath(os::ownModule()));
    return path.substr(0, path.rfind(L'\\') + 1);
}

bool isEmulated(HANDLE process) {
    BOOL emulated = FALSE;
    return IsWow64Process(process, &emulated) && emulated;
}

// A queued call runs on the program's own first thread, after its libraries and before its entry
// point. A remote thread would initialise those libraries itself, and then end.
bool queueLoad(const PROCESS_INFORMATION& process) {
    const std::wstring library = ownFolder() + os::widen(STILLFRAME_WRAPPER);
    const std::size_t size = (library.size() + 1) * sizeof(wchar_t);
    void* remote = VirtualAllocEx(process.hProcess, nullptr, size, MEM_COMMIT, PAGE_READWRITE);
    const auto load =
        os::exportOf<void WINAPI(ULONG_PTR)>(os::loadedModule("kernel32"), "LoadLibraryW");
    return GetFileAttributesW(library.c_str()) != INVALID_FILE_ATTRIBUTES && remote != nullptr &&
           WriteProcessMemory(process.hProcess, remote, library.c_str(), size, nullptr) &&
           QueueUserAPC(load, process.hThread, reinterpret_cast<ULONG_PTR>(remote)) != 0;
}

// Only a process of the same bitness knows where LoadLibraryW is.
Injection askOtherStarter(const PROCESS_INFORMATION& process) {
    const std::wstring line = L'"' + ownFolder() + L"stillframe-start" +
                              (sizeof(void*) == 8 ? L"32" : L"64") + L".exe\" " + injectOption +
                              L' ' + std::to_wstring(process.dwProcessId) + L' ' +
                              std::to_wstring(process.dwThreadId);
    STARTUPINFOW startup{sizeof startup};
    PROCESS_INFORMATION starter{};
    if (!createProcess(nullptr, line, false, DETACHED_PROCESS, startup, starter))
        return Injection::Failed;
    DWORD status = 1;
    WaitForSingleObject(starter.hProcess, INFINITE);
    GetExitCodeProcess(starter.hProcess, &status);
    CloseHandle(starter.hThread);
    CloseHandle(starter.hProcess);
    return Injection(status) == Injection::Done || Injection(status) == Injection::Failed
               ? Injection(status)
               : Injection::CannotRun;
}

} // namespace

bool createProcess(const wchar_t* path, std::wstring line, bool inherits, DWORD flags,
                   STARTUPINFOW& startup, PROCESS_INFORMATION& process) {
    for (int tried = 0; tried < protocol::startsUnderWine; ++tried) {
        if (CreateProcessW(path, line.data(), nullptr, nullptr, inherits, flags, nullptr, nullptr,
                           &startup, &process))
            return true;
        if (GetLastError() != ERROR_INTERNAL_ERROR)
            break;
    }
    return false;
}

Injection injectInto(const PROCESS_INFORMATION& process) {
    if (isEmulated(process.hProcess) != isEmulated(GetCurrentProcess()))
        return askOtherStarter(process);
    return queueLoad(process) ? Injection::Done : Injection::Failed;
}

} // namespace stillframe::inject
