#include "server/launch/wine.h"

#include "protocol/link/target_messages.h"
#include "server/support/error.h"
#include "server/support/words.h"

#include <algorithm>
#include <array>
#include <fstream>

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

std::vector<Wrapper> wrappersFor(std::vector<Wrapper> wrappers, bool windows,
                                 const std::string& api) {
    std::erase_if(wrappers, [&](const Wrapper& one) {
        return (!windows && !one.launcher.empty()) || !one.partOf.empty();
    });
    const std::string possible = apiNames(wrappers);
    std::erase_if(wrappers,
                  [&](const Wrapper& one) { return !api.empty() && !sameName(one.api, api); });
    if (wrappers.empty())
        throw Error(Fault::BadValue, "'{}' cannot be hooked in this program. Give --api {}.", api,
                    possible);
    return wrappers;
}

Spawn throughWine(const std::vector<Wrapper>& wrappers, Spawn spawn) {
    std::vector<std::string>& words = spawn.arguments;
    if (!isOnWindowsDrive(words.front()))
        words.front() = fileNamed(words.front(), spawn.folder);
    const auto inWindows =
        std::ranges::find_if(wrappers, [](const Wrapper& one) { return !one.launcher.empty(); });
    if (inWindows != wrappers.end()) {
        words.insert(words.begin(), inWindows->launcher);
        spawn.environment.set(protocol::yieldVariable, "1");
    } else {
        const char* chosen = std::getenv("WINE");
        words.insert(words.begin(), chosen && *chosen ? chosen : "wine");
    }
    return spawn;
}

bool servesWine(std::string_view status) {
    constexpr std::string_view names[] = {
        "(wineserver",    "(wineboot.exe)",   "(services.exe)", "(svchost.exe)",    "(rpcss.exe)",
        "(plugplay.exe)", "(winedevice.exe)", "(explorer.exe)", "(stillframe-link)"};
    const std::string_view rest = status.substr(status.find(' ') + 1);
    return std::ranges::any_of(names, [&](auto name) { return rest.starts_with(name); });
}

} // namespace stillframe::server::launch
