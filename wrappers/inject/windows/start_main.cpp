// `stillframe-start PROGRAM ARGS`: runs a program with the wrapper in it, and exits as it does.
#include "base/os/environment.h"
#include "base/os/module.h"
#include "base/os/windows/text.h"
#include "protocol/link/bridge.h"
#include "wrappers/inject/windows/injection.h"

namespace stillframe::inject {
namespace {

int injectForOther(const std::wstring& numbers) {
    PROCESS_INFORMATION process{};
    if (swscanf(numbers.c_str(), L"%lu %lu", &process.dwProcessId, &process.dwThreadId) != 2)
        return 2;
    process.hProcess = OpenProcess(PROCESS_ALL_ACCESS, FALSE, process.dwProcessId);
    process.hThread = OpenThread(THREAD_ALL_ACCESS, FALSE, process.dwThreadId);
    return int(injectInto(process));
}

std::string explainFailure(const std::wstring& path, DWORD error) {
    DWORD type = 0;
    if (!GetBinaryTypeW(path.c_str(), &type) || type == SCS_DOS_BINARY)
        return "it is not a Windows program. Name one that is.";
    if (constexpr DWORD elevationRequired = 740; error == elevationRequired)
        return "it needs an administrator's rights. Start Stillframe as one.";
    if (os::findExport(os::loadedModule("ntdll"), "wine_get_version") == nullptr)
        return "Windows error " + std::to_string(error) + ". Check that it runs by itself.";
    if (type == SCS_32BIT_BINARY && sizeof(void*) == 8)
        return "it is a 32-bit program, and 32-bit Wine is missing. Install wine32:i386, after "
               "`dpkg --add-architecture i386`; then run `wineboot -u`.";
    if (type == SCS_64BIT_BINARY && sizeof(void*) == 4)
        return "it is a 64-bit program, and WINEPREFIX is for 32-bit ones alone. Use another.";
    return "Windows error " + std::to_string(error) + ". Check that it runs with `wine` alone.";
}

BOOL WINAPI ignoreKeys(DWORD event) {
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

int start(const std::wstring& line) {
    const std::wstring rest = os::afterFirstWord(line.c_str());
    std::wstring name = line.substr(0, line.size() - rest.size());
    name.erase(name.find_last_not_of(L' ') + 1);
    std::erase(name, L'"');
    if (name == injectOption)
        return injectForOther(rest);

    std::wstring path(4096, L'\0');
    path.resize(GetFullPathNameW(name.c_str(), DWORD(path.size()), path.data(), nullptr));
    // As in `wine cmd`.
    if (std::wstring found(4096, L'\0');
        GetFileAttributesW(path.c_str()) == INVALID_FILE_ATTRIBUTES)
        if (const DWORD size = SearchPathW(nullptr, name.c_str(), L".exe", DWORD(found.size()),
                                           found.data(), nullptr);
            size != 0 && size < found.size())
            path = found.substr(0, size);
    const std::wstring command = L'"' + path + (rest.empty() ? L"\"" : L"\" " + rest);
    // stillframe.exe starts this in a group of its own, which turns Ctrl-C off for all below it.
    if (!os::variable(protocol::hooksVariable).empty())
        SetConsoleCtrlHandler(nullptr, FALSE);
    STARTUPINFOW startup{};
    GetStartupInfoW(&startup);
    PROCESS_INFORMATION process{};
    if (!createProcess(path.c_str(), command, true, CREATE_SUSPENDED, startup, process)) {
        const DWORD error = GetLastError();
        os::tell("cannot run " + os::narrow(name) + ": " + explainFailure(path, error));
        return 1;
    }
    const Injection injection = injectInto(process);
    if (injection == Injection::CannotRun) {
        TerminateProcess(process.hProcess, 1);
        os::tell("cannot run " + os::narrow(name) + ": " +
                 explainFailure(path, ERROR_BAD_EXE_FORMAT));
        return 1;
    }
    if (injection == Injection::Failed)
        os::tell(os::narrow(name) +
                 " runs, but cannot be hooked. Build or install Stillframe again.");
    // Whether Ctrl-C or Ctrl-Break ends it is for the program to decide.
    SetConsoleCtrlHandler(ignoreKeys, TRUE);
    ResumeThread(process.hThread);
    WaitForSingleObject(process.hProcess, INFINITE);
    DWORD status = 1;
    GetExitCodeProcess(process.hProcess, &status);
    return int(status);
}

} // namespace
} // namespace stillframe::inject

int main() {
    return stillframe::inject::start(stillframe::os::afterFirstWord(GetCommandLineW()));
}
