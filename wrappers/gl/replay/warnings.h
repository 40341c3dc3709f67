// What a replay could not do as the program did. The player's thread.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace stillframe::gl {

class WarningList {
public:
    void add(const std::string& warning) {
        if (m_all.size() < limit && std::ranges::find(m_all, warning) == m_all.end())
            m_all.push_back(warning);
    }
    const std::vector<std::string>& all() const { return m_all; }

private:
    static constexpr std::size_t limit = 200;
    std::vector<std::string> m_all;
};

struct Warnings {
    WarningList certain;
    WarningList ifPixelsDiffer; // usually harmless, so worth saying only then
};

} // namespace stillframe::gl
