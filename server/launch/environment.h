// The variables that a child will get, starting from the server's own. A plain value.
#pragma once

#include <string>
#include <vector>

namespace stillframe::server::launch {

class Environment {
public:
    Environment();

    void set(const std::string& name, const std::string& value);
    void remove(const std::string& name);
    // Puts `item` first in a list separated by colons.
    void prepend(const std::string& name, const std::string& item);

    const std::vector<std::string>& entries() const { return m_entries; } // NAME=value

private:
    std::vector<std::string> m_entries;
};

} // namespace stillframe::server::launch
