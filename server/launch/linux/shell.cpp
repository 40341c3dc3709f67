#include "server/launch/shell.h"

#include "base/os/file.h"

#include <filesystem>

namespace stillframe::server::launch {

os::Spawn shellCommand(const std::string& line, const std::string& argument) {
    // A script's path may have spaces. A line that places the argument itself gets no second one.
    if (os::stampOf(line).ordinary && os::mayAccess(line, os::Access::Run))
        return {"/bin/sh",
                {"sh", "-c", R"("$0" "$1")", std::filesystem::absolute(line).string(), argument}};
    const bool placesIt = line.find("$1") != line.npos || line.find("${1") != line.npos;
    return {"/bin/sh", {"sh", "-c", placesIt ? line : line + R"( "$1")", "sh", argument}};
}

} // namespace stillframe::server::launch
