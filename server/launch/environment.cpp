#include "server/launch/environment.h"

#include <algorithm>
#include <unistd.h>

namespace stillframe::server::launch {
namespace {

auto named(const std::string& name) {
    return [start = name + '='](const std::string& entry) { return entry.starts_with(start); };
}

} // namespace

Environment::Environment() {
    for (char** entry = environ; *entry; ++entry)
        m_entries.emplace_back(*entry);
}

void Environment::set(const std::string& name, const std::string& value) {
    remove(name);
    m_entries.push_back(name + '=' + value);
}

void Environment::remove(const std::string& name) {
    std::erase_if(m_entries, named(name));
}

void Environment::prepend(const std::string& name, const std::string& item) {
    const auto entry = std::ranges::find_if(m_entries, named(name));
    const std::string rest = entry == m_entries.end() ? "" : entry->substr(name.size() + 1);
    set(name, rest.empty() ? item : item + ':' + rest);
}

} // namespace stillframe::server::launch
