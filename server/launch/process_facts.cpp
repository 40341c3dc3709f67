#include "server/launch/process_facts.h"

#include "server/launch/wine.h"
#include "server/support/words.h"

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

namespace stillframe::server::launch {
namespace {

namespace fs = std::filesystem;

std::string contentOf(const fs::path& file) {
    std::ostringstream content;
    content << std::ifstream(file).rdbuf();
    return content.str();
}

std::multimap<pid_t, pid_t> childrenByParent() {
    std::multimap<pid_t, pid_t> children;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
        const pid_t pid = std::atoi(entry.path().filename().c_str());
        if (pid <= 0)
            continue;
        // "PID (NAME) STATE PARENT", where the name may hold anything.
        const std::string status = contentOf(entry.path() / "stat");
        std::istringstream fields(status.substr(status.rfind(')') + 1));
        char state = 0;
        pid_t parent = 0;
        if (fields >> state >> parent && !servesWine(status))
            children.emplace(parent, pid);
    }
    return children;
}

} // namespace

ProcessFacts factsOf(pid_t pid) {
    const fs::path folder = fs::path("/proc") / std::to_string(pid);
    std::vector<std::string> words = split(contentOf(folder / "cmdline"), '\0');
    if (words.size() > 1 && words.back().empty())
        words.pop_back();
    std::error_code hidden;
    return {pid, fs::read_symlink(folder / "exe", hidden),
            join({words.begin() + 1, words.end()}, " "), fs::read_symlink(folder / "cwd", hidden)};
}

std::vector<pid_t> descendantsOf(pid_t ancestor, const std::set<pid_t>& skipped) {
    std::multimap<pid_t, pid_t> children = childrenByParent();
    std::vector<pid_t> family{ancestor};
    for (std::size_t next = 0; next < family.size(); ++next) {
        while (const auto child = children.extract(family[next])) {
            if (!skipped.contains(child.mapped()))
                family.push_back(child.mapped());
        }
    }
    return {family.begin() + 1, family.end()};
}

} // namespace stillframe::server::launch
