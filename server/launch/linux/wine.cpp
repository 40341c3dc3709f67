#include "server/launch/linux/wine.h"

#include "base/os/environment.h"
#include "protocol/link/bridge.h"
#include "server/launch/executable.h"
#include "server/launch/hooking.h"
#include "server/support/error.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <unistd.h>

namespace stillframe::server::launch {

namespace fs = std::filesystem;

namespace {

// Wine knows where its own drives are.
bool isOnWindowsDrive(const std::string& name) {
    return name.find(":\\") == 1 || name.find(":/") == 1;
}

fs::path fileNamed(const std::string& name, const fs::path& workingFolder) {
    std::error_code absent;
    return fs::absolute(fs::exists(name, absent) ? fs::path(name) : workingFolder / name, absent);
}

// Empty if no wrapper goes into Windows programs.
fs::path launcherAmong(const std::vector<Wrapper>& wrappers) {
    const auto found =
        std::ranges::find_if(wrappers, [](const Wrapper& one) { return !one.launcher.empty(); });
    return found != wrappers.end() ? found->launcher : fs::path();
}

} // namespace

bool isWindowsProgram(const std::string& name, const fs::path& workingFolder) {
    constexpr std::streamoff headerOffsetAt = 0x3C;
    const fs::path path = fileNamed(name, workingFolder);
    if (std::error_code absent; !fs::is_regular_file(path, absent))
        return isOnWindowsDrive(name);
    std::ifstream file(path, std::ios::binary);
    std::array<char, 4> start{};
    std::array<char, 4> signature{};
    std::uint32_t headerOffset = 0;
    file.read(start.data(), 2);
    file.seekg(headerOffsetAt).read(reinterpret_cast<char*>(&headerOffset), sizeof headerOffset);
    file.seekg(headerOffset).read(signature.data(), signature.size());
    return file && start == std::array<char, 4>{'M', 'Z'} &&
           signature == std::array<char, 4>{'P', 'E'};
}

os::Spawn throughWine(const std::vector<Wrapper>& wrappers, os::Spawn spawn) {
    std::vector<std::string>& words = spawn.arguments;
    if (!isOnWindowsDrive(words.front()))
        words.front() = fileNamed(words.front(), spawn.folder);
    const fs::path launcher = launcherAmong(wrappers);
    words.insert(words.begin(),
                 launcher.empty() ? os::variable("WINE", "wine") : launcher.string());
    return spawn;
}

bool mayCallWine(const std::string& name, const fs::path& workingFolder) try {
    return findExecutable(name, workingFolder).isScript &&
           !findExecutable(os::variable("WINE", "wine"), {}).path.empty();
} catch (const Error&) {
    return false;
}

void standInForWine(const std::vector<Wrapper>& wrappers, os::Environment& environment) {
    const fs::path launcher = launcherAmong(wrappers);
    if (launcher.empty())
        return;
    environment.prepend("PATH", launcher.parent_path() / "as-wine", "/usr/bin:/bin");
    environment.set(protocol::serverVariable, std::to_string(::getpid()));
}

// Wine starts these for all the programs of a prefix. Another carries their links.
bool servesSystem(std::string_view name) {
    constexpr std::string_view names[] = {"wineboot.exe", "services.exe",   "svchost.exe",
                                          "rpcss.exe",    "plugplay.exe",   "winedevice.exe",
                                          "explorer.exe", "stillframe-link"};
    return name.starts_with("wineserver") || std::ranges::count(names, name) > 0;
}

} // namespace stillframe::server::launch
