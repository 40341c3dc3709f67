#include "wrappers/d3d/system/injection.h"

#include "wrappers/d3d/system/process.h"

namespace stillframe::d3d {
namespace {

constexpr int ownBits = sizeof(void*) * 8;

bool isEmulated(HANDLE process) {
    BOOL emulated = FALSE;
    return IsWow64Process(process, &emulated) && emulated;
}

// A queued call runs on the program's own first thread, after its libraries and before its entry
// point. A remote thread would initialise those libraries itself, and then end.
bool queueLoad(const PROCESS_INFORMATION& process) {
    const std::wstring library =
        folderOf(modulePath(ownModule())) + L"stillframe-d3d" + std::to_wstring(ownBits) + L".dll";
    const std::size_t size = (library.size() + 1) * sizeof(wchar_t);
    void* remote = VirtualAllocEx(process.hProcess, nullptr, size, MEM_COMMIT, PAGE_READWRITE);
    const auto load =
        exportOf<void WINAPI(ULONG_PTR)>(GetModuleHandleW(L"kernel32"), "LoadLibraryW");
    return GetFileAttributesW(library.c_str()) != INVALID_FILE_ATTRIBUTES && remote != nullptr &&
           WriteProcessMemory(process.hProcess, remote, library.c_str(), size, nullptr) &&
           QueueUserAPC(load, process.hThread, reinterpret_cast<ULONG_PTR>(remote)) != 0;
}

// Only a process of the same bitness knows where LoadLibraryW is.
Injection askOtherStarter(const PROCESS_INFORMATION& process) {
    std::wstring line = L'"' + folderOf(modulePath(ownModule())) + L"stillframe-start" +
                        (ownBits == 64 ? L"32" : L"64") + L".exe\" " + injectOption + L' ' +
                        std::to_wstring(process.dwProcessId) + L' ' +
                        std::to_wstring(process.dwThreadId);
    STARTUPINFOW startup{sizeof startup};
    PROCESS_INFORMATION starter{};
    if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, FALSE, DETACHED_PROCESS, nullptr,
                        nullptr, &startup, &starter))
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

Injection inject(const PROCESS_INFORMATION& process) {
    if (isEmulated(process.hProcess) != isEmulated(GetCurrentProcess()))
        return askOtherStarter(process);
    return queueLoad(process) ? Injection::Done : Injection::Failed;
}

} // namespace stillframe::d3d
