// Stands for the runtime of .NET, which looks up each function that a program imports.
#include <windows.h>

extern "C" __declspec(dllexport) FARPROC resolve(const char* library, const char* name) {
    return GetProcAddress(LoadLibraryA(library), name);
}
