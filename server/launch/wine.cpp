#include "server/launch/wine.h"

#include "server/error.h"

#include <algorithm>
#include <strings.h>

namespace stillframe::server::launch {

namespace fs = std::filesystem;

bool isWindowsProgram(std::string_view name) {
    return name.size() > 4 && ::strncasecmp(&name[name.size() - 4], ".exe", 4) == 0;
}

std::vector<Wrapper> wrappersFor(std::vector<Wrapper> wrappers, std::string_view program) {
    std::erase_if(wrappers, [&](const Wrapper& one) {
        return one.launcher.empty() == isWindowsProgram(program) || !one.partOf.empty();
    });
    return wrappers;
}

std::vector<std::string> throughWine(const std::vector<Wrapper>& wrappers,
                                     std::vector<std::string> words,
                                     const fs::path& workingFolder) {
    std::string& name = words.front();
    const std::vector<Wrapper> suited = wrappersFor(wrappers, name);
    if (suited.empty())
        throw Error(Fault::CannotRun,
                    "cannot run {}: of Windows programs only Direct3D's frames are hooked, and "
                    "only by a Stillframe that was built with MinGW-w64. Use `run` or `capture` "
                    "of such a build.",
                    name);
    // Wine knows where its own drives are.
    if (name.find(":\\") != 1 && name.find(":/") != 1) {
        std::error_code absent;
        const fs::path path = fs::exists(name, absent) ? fs::path(name) : workingFolder / name;
        if (!fs::is_regular_file(path, absent))
            throw Error(Fault::CannotRun, "cannot run {}: there is no such file. Check the path.",
                        name);
        name = fs::absolute(path);
    }
    words.insert(words.begin(), suited.front().launcher);
    return words;
}

bool servesWine(std::string_view status) {
    constexpr std::string_view names[] = {
        "(wineserver",    "(wineboot.exe)",   "(services.exe)", "(svchost.exe)",    "(rpcss.exe)",
        "(plugplay.exe)", "(winedevice.exe)", "(explorer.exe)", "(stillframe-link)"};
    const std::string_view rest = status.substr(status.find(' ') + 1);
    return std::ranges::any_of(names, [&](auto name) { return rest.starts_with(name); });
}

} // namespace stillframe::server::launch
