// At which draws a back end keeps copies of what the draws so far have written, and how a jump
// makes use of them. The player's thread.
#pragma once

#include "player/recording.h"

#include <set>

namespace stillframe::player {

class CheckpointPlan {
public:
    static constexpr std::size_t mostBytes = 64U << 20;
    static constexpr std::uint32_t mostCheckpoints = 16;

    explicit CheckpointPlan(DrawId draws, std::uint32_t most = mostCheckpoints)
        : m_spacing(std::max(draws / most, leastSpacing)) {}

    // A copy can be taken just after that draw. False if none is wanted there.
    bool offer(DrawId draw) { return draw % m_spacing == 0 && m_due.insert(draw).second; }

    // The last draw up to that one that has a copy, or else 0.
    DrawId savedUpTo(DrawId draw) const {
        const auto after = m_saved.upper_bound(draw);
        return after != m_saved.begin() ? *std::prev(after) : 0;
    }

    // Brings a replay that has done `from` draws towards `to`. `skipTo` gets a draw that is saved.
    // `save` runs to its draw and copies there; once it gives false, it is not called again.
    void approach(DrawId from, DrawId to, const auto& skipTo, const auto& save) {
        if (const DrawId saved = savedUpTo(to); saved >= from + m_spacing / 2)
            skipTo(from = saved);
        for (auto due = m_due.upper_bound(from); due != m_due.end() && *due <= to;) {
            const DrawId draw = *due;
            due = m_due.erase(due);
            if (!save(draw))
                return m_due.clear();
            m_saved.insert(draw);
        }
    }

private:
    static constexpr std::uint32_t leastSpacing = 16;

    std::uint32_t m_spacing;
    std::set<DrawId> m_due;
    std::set<DrawId> m_saved;
};

} // namespace stillframe::player
