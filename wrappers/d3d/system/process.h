// What Windows says about this process and its modules. Any thread.
#pragma once

#include <windows.h>

#include <string>

namespace stillframe::d3d {

// With no module, that of the program.
std::wstring modulePath(HMODULE module);
// With a final backslash.
std::wstring folderOf(const std::wstring& path);
// The library or program that this code is in.
HMODULE ownModule();
// The module that holds the address is never unloaded.
void keepLoaded(const void* address);
std::wstring afterFirstWord(const wchar_t* line);
// The command line, without the program's name.
std::wstring programArguments();
// The program's path, with forward slashes.
std::string programPath();
// Empty on Windows itself.
std::string wineVersion();

template <class Function>
Function* exportOf(HMODULE module, const char* name) {
    return reinterpret_cast<Function*>(reinterpret_cast<void*>(GetProcAddress(module, name)));
}

} // namespace stillframe::d3d
