// Follows the program into the processes that it starts.
#include "base/os/environment.h"
#include "base/os/windows/text.h"
#include "protocol/link/bridge.h"
#include "wrappers/inject/windows/imports.h"
#include "wrappers/inject/windows/injection.h"

namespace stillframe::inject {
namespace {

// Read at the start, since the program may clear its environment.
const std::string& bridgeSetting =
    *new std::string(protocol::bridgeVariable + ('=' + os::variable(protocol::bridgeVariable)));

template <class Letter>
std::basic_string<Letter> withBridge(const void* environment) {
    const auto* first = static_cast<const Letter*>(environment);
    const Letter* end = first;
    while (*end != 0)
        end += std::char_traits<Letter>::length(end) + 1;
    std::basic_string<Letter> block(first, end);
    return block.append(bridgeSetting.begin(), bridgeSetting.end()) + Letter(0);
}

template <class Letter, class Startup>
BOOL onCreateProcess(BOOL(WINAPI* original)(const Letter*, Letter*, void*, void*, BOOL, DWORD,
                                            const void*, const Letter*, Startup*,
                                            PROCESS_INFORMATION*),
                     const Letter* program, Letter* line, void* processRights, void* threadRights,
                     BOOL inherit, DWORD flags, const void* environment, const Letter* folder,
                     Startup* startup, PROCESS_INFORMATION* process) {
    std::string narrowBlock;
    std::wstring wideBlock;
    if (environment != nullptr && (flags & CREATE_UNICODE_ENVIRONMENT) != 0)
        environment = (wideBlock = withBridge<wchar_t>(environment)).c_str();
    else if (environment != nullptr)
        environment = (narrowBlock = withBridge<char>(environment)).c_str();
    if (!original(program, line, processRights, threadRights, inherit, flags | CREATE_SUSPENDED,
                  environment, folder, startup, process))
        return FALSE;
    const DWORD error = GetLastError();
    // Wine gives no handle for a Linux program.
    const Injection injection =
        process->hProcess != nullptr ? injectInto(*process) : Injection::Done;
    if (injection == Injection::Failed)
        os::tell("a child process runs, but cannot be hooked. Launch it directly.");
    if (injection == Injection::CannotRun)
        os::tell("a child process is a 32-bit program, and 32-bit Wine is missing. Install "
                 "wine32:i386.");
    if ((flags & CREATE_SUSPENDED) == 0)
        ResumeThread(process->hThread);
    SetLastError(error);
    return TRUE;
}

} // namespace

std::span<const ImportHook> childProcessHooks() {
    static const ImportHook hooks[] = {
        importHook<&onCreateProcess<char, STARTUPINFOA>>("CreateProcessA"),
        importHook<&onCreateProcess<wchar_t, STARTUPINFOW>>("CreateProcessW")};
    return hooks;
}

} // namespace stillframe::inject
