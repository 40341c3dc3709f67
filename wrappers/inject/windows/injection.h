// Gets the wrapper into a process that has not run yet. Any thread.
#pragma once

#include <string>
#include <windows.h>

namespace stillframe::inject {

// The first two are also a starter's exit status, which no process that Wine fails to load has.
enum class Injection : DWORD {
    Done = 42,
    Failed,    // the process will run without the wrapper
    CannotRun, // no process of its bitness does, although Wine starts them
};

// CreateProcessW, tried again if Wine lost the process before it ran any code.
bool createProcess(const wchar_t* path, std::wstring line, bool inherits, DWORD flags,
                   STARTUPINFOW& startup, PROCESS_INFORMATION& process);

// The process is suspended, and of either bitness.
Injection injectInto(const PROCESS_INFORMATION& process);

// The argument by which one bitness asks the other's starter to do that.
constexpr const wchar_t* injectOption = L"--inject";

} // namespace stillframe::inject
