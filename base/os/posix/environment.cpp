#include "base/os/environment.h"

#include <algorithm>
#include <cstdlib>
#include <unistd.h>

namespace stillframe::os {
namespace {

auto named(const std::string& name) {
    return [start = name + '='](const std::string& entry) { return entry.starts_with(start); };
}

} // namespace

std::string variable(const char* name, const std::string& otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

void setVariable(const char* name, const std::string& value) {
    ::setenv(name, value.c_str(), 1);
}

void removeVariable(const char* name) {
    ::unsetenv(name);
}

Environment::Environment() {
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry)
        m_entries.emplace_back(*entry);
}

std::string Environment::get(const std::string& name) const {
    const auto entry = std::ranges::find_if(m_entries, named(name));
    return entry == m_entries.end() ? "" : entry->substr(name.size() + 1);
}

void Environment::set(const std::string& name, const std::string& value) {
    remove(name);
    m_entries.push_back(name + '=' + value);
}

void Environment::remove(const std::string& name) {
    std::erase_if(m_entries, named(name));
}

void Environment::prepend(const std::string& name, const std::string& item,
                          const std::string& usually) {
    std::string rest = get(name);
    rest = rest.empty() ? usually : rest;
    set(name, rest.empty() ? item : item + ':' + rest);
}

} // namespace stillframe::os
