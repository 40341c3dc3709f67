// The names of one class of object that the program has used. Any thread; `contains` takes no
// lock for the small names that nearly all programs use, since it runs at every bind.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <set>
#include <vector>

namespace stillframe::gl {

class NameSet {
public:
    // May say no for a large name that is in the set. Name 0 always is.
    bool surelyContains(std::uint32_t name) const {
        if (name >= smallLimit) [[unlikely]]
            return false;
        if ((m_small[name / 64].load(std::memory_order_relaxed) & bit(name)) != 0) [[likely]]
            return true;
        return name == 0;
    }

    void insert(std::uint32_t name) {
        if (surelyContains(name))
            return;
        if (name < smallLimit) {
            m_small[name / 64] |= bit(name);
            return;
        }
        const std::lock_guard lock(m_mutex);
        m_large.insert(name);
    }

    void erase(std::uint32_t name) {
        if (name < smallLimit) {
            m_small[name / 64] &= ~bit(name);
            return;
        }
        const std::lock_guard lock(m_mutex);
        m_large.erase(name);
    }

    // In rising order, without 0.
    std::vector<std::uint32_t> list() const {
        std::vector<std::uint32_t> names;
        for (std::uint32_t name = 1; name < smallLimit; ++name)
            if (surelyContains(name))
                names.push_back(name);
        const std::lock_guard lock(m_mutex);
        names.insert(names.end(), m_large.begin(), m_large.end());
        return names;
    }

private:
    static constexpr std::uint32_t smallLimit = 1U << 16;
    static constexpr std::uint64_t bit(std::uint32_t name) { return std::uint64_t{1} << name % 64; }

    std::array<std::atomic<std::uint64_t>, smallLimit / 64> m_small{};
    mutable std::mutex m_mutex;
    std::set<std::uint32_t> m_large;
};

} // namespace stillframe::gl
