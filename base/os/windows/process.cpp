#include "base/os/process.h"

#include "base/os/module.h"
#include "base/os/windows/text.h"

#include <windows.h>

#include <algorithm>

namespace stillframe::os {

ProcessFacts thisProcess() {
    std::wstring folder(4096, L'\0');
    folder.resize(GetCurrentDirectoryW(DWORD(folder.size()), folder.data()));
    ProcessFacts facts{ProcessId(GetCurrentProcessId()), modulePath(GetModuleHandleW(nullptr)),
                       narrow(afterFirstWord(GetCommandLineW())), narrow(folder)};
    for (std::string* path : {&facts.path, &facts.folder})
        std::ranges::replace(*path, '\\', '/');
    return facts;
}

ProcessId processId() {
    return ProcessId(GetCurrentProcessId());
}

std::uint32_t threadId() {
    return GetCurrentThreadId();
}

} // namespace stillframe::os
