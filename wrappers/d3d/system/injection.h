// Gets the wrapper into a process that has not run yet. Any thread.
#pragma once

#include <windows.h>

namespace stillframe::d3d {

// The process is suspended, and of either bitness. False if it will run without the wrapper.
bool inject(const PROCESS_INFORMATION& process);

// The argument by which one bitness asks the other's starter to do that.
constexpr const wchar_t* injectOption = L"--inject";
// How it says that it has. Without 32-bit Wine, a 32-bit process ends at once with status 0.
constexpr DWORD injectedStatus = 42;

} // namespace stillframe::d3d
