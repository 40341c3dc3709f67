// `stillframe-start PROGRAM ARGS`: runs a program with the wrapper in it, and exits as it does.
#include "wrappers/d3d/system/injection.h"
#include "wrappers/d3d/system/process.h"
#include "wrappers/d3d/system/text.h"

namespace stillframe::d3d {
namespace {

int injectForOther(const std::wstring& numbers) {
    PROCESS_INFORMATION process{};
    if (swscanf(numbers.c_str(), L"%lu %lu", &process.dwProcessId, &process.dwThreadId) != 2)
        return 2;
    process.hProcess = OpenProcess(PROCESS_ALL_ACCESS, FALSE, process.dwProcessId);
    process.hThread = OpenThread(THREAD_ALL_ACCESS, FALSE, process.dwThreadId);
    return int(inject(process));
}

std::string explainFailure(const std::wstring& path, DWORD error) {
    DWORD type = 0;
    if (!GetBinaryTypeW(path.c_str(), &type) || type == SCS_DOS_BINARY)
        return "it is not a Windows program. Name one that is.";
    if (type == SCS_32BIT_BINARY && sizeof(void*) == 8)
        return "it is a 32-bit program, and 32-bit Wine is missing. Install wine32:i386, after "
               "`dpkg --add-architecture i386`; then run `wineboot -u`.";
    if (type == SCS_64BIT_BINARY && sizeof(void*) == 4)
        return "it is a 64-bit program, and WINEPREFIX is for 32-bit ones alone. Use another.";
    return concat("Windows error ", error, ". Check that it runs with `wine` alone.");
}

int start(const std::wstring& line) {
    const std::wstring rest = afterFirstWord(line.c_str());
    std::wstring name = line.substr(0, line.size() - rest.size());
    name.erase(name.find_last_not_of(L' ') + 1);
    std::erase(name, L'"');
    if (name == injectOption)
        return injectForOther(rest);

    std::wstring path(4096, L'\0');
    path.resize(GetFullPathNameW(name.c_str(), DWORD(path.size()), path.data(), nullptr));
    std::wstring command = L'"' + path + (rest.empty() ? L"\"" : L"\" " + rest);
    STARTUPINFOW startup{};
    GetStartupInfoW(&startup);
    PROCESS_INFORMATION process{};
    if (!CreateProcessW(path.c_str(), command.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED,
                        nullptr, nullptr, &startup, &process)) {
        const DWORD error = GetLastError();
        tell(concat("cannot run ", narrow(name), ": ", explainFailure(path, error)));
        return 1;
    }
    const Injection injection = inject(process);
    if (injection == Injection::CannotRun) {
        TerminateProcess(process.hProcess, 1);
        tell(concat("cannot run ", narrow(name), ": ", explainFailure(path, ERROR_BAD_EXE_FORMAT)));
        return 1;
    }
    if (injection == Injection::Failed)
        tell(narrow(name) + " runs, but cannot be hooked. Build or install Stillframe again.");
    // Whether Ctrl+C ends it is for the program to decide.
    SetConsoleCtrlHandler(nullptr, TRUE);
    ResumeThread(process.hThread);
    WaitForSingleObject(process.hProcess, INFINITE);
    DWORD status = 1;
    GetExitCodeProcess(process.hProcess, &status);
    return int(status);
}

} // namespace
} // namespace stillframe::d3d

int main() {
    return stillframe::d3d::start(stillframe::d3d::programArguments());
}
