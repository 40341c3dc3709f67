// What /proc says about other processes. Any thread.
#pragma once

#include <set>
#include <string>
#include <sys/types.h>
#include <vector>

namespace stillframe::server::launch {

// A member is empty if the process hides it.
struct ProcessFacts {
    pid_t pid = 0;
    std::string path;
    std::string arguments;
    std::string folder;

    std::string name() const { return path.substr(path.rfind('/') + 1); }
};

ProcessFacts factsOf(pid_t pid);

// Parents first, leaving out `skipped`, Wine's own processes, and all below them.
std::vector<pid_t> descendantsOf(pid_t ancestor, const std::set<pid_t>& skipped);

} // namespace stillframe::server::launch
