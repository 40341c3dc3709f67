#include "server/launch/hooking.h"

#include "base/os/folders.h"
#include "protocol/link/target_messages.h"
#include "server/launch/linux/preload.h"
#include "server/launch/linux/wine.h"

#include <fmt/core.h>

namespace stillframe::server::launch {

namespace fs = std::filesystem;

Hooked hookInto(os::Spawn& spawn, const std::vector<Wrapper>& installed, const std::string& api,
                const fs::path& link) {
    const std::string name = spawn.arguments.front();
    const bool windows = isWindowsProgram(name, spawn.folder);
    const bool isScript = !windows && mayCallWine(name, spawn.folder);
    Hooked hooked{wrappersFor(installed, windows || isScript, api)};
    if (isScript)
        standInForWine(hooked.wrappers, spawn.environment);
    if (windows)
        spawn = throughWine(hooked.wrappers, std::move(spawn));
    hooked.executable = findExecutable(spawn.arguments.front(), spawn.folder);
    spawn.path = hooked.executable.path;
    // Programs find their data through argv[0], which must still lead to them from there.
    if (!windows && !spawn.folder.empty() && name.find('/') != std::string::npos)
        spawn.arguments.front() = spawn.path;

    for (const Wrapper& wrapper : hooked.wrappers)
        addWrapper(spawn.environment, wrapper);
    if (!spawn.folder.empty())
        spawn.environment.set("PWD", spawn.folder);
    // AddressSanitizer otherwise refuses to start behind a preloaded library.
    spawn.environment.prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
    spawn.environment.set(protocol::linkVariable, link);
    return hooked;
}

std::string explainRefusal(const std::error_code& error, const Executable& executable) {
    if (error != std::errc::no_such_file_or_directory)
        return error.message() + ".";
    if (executable.interpreter.ends_with('\r'))
        return "its lines end in CR LF. Convert them, as with dos2unix.";
    if (executable.is32Bit)
        return "it is a 32-bit program, and their loader is missing. Install libc6:i386.";
    return fmt::format("its interpreter {} is missing. Install it.", executable.interpreter);
}

fs::path programFile(const std::string& name, const fs::path& workingFolder) {
    return isWindowsProgram(name, workingFolder) ? fs::path(name)
                                                 : findExecutable(name, workingFolder).path;
}

os::Environment withHeapChecks() {
    os::Environment environment;
    environment.prepend("LD_PRELOAD", "libc_malloc_debug.so.0");
    environment.set("MALLOC_CHECK_", "3");
    return environment;
}

fs::path plainTemporaryRoot() {
    constexpr std::size_t longestRoot = 70; // a socket's whole path has 107 bytes
    const fs::path root = os::temporaryFolder();
    return suitsPreload(root) && root.native().size() <= longestRoot ? root : "/tmp";
}

} // namespace stillframe::server::launch
