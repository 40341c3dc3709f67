// The plain reads that give atomic_cmpxchg the value to expect. A stale one only makes the exchange
// fail, so it does not race with atomics. They are told by watching the kernel. The main thread.
#pragma once

#include "wrappers/cl/simulator/group.h"

namespace stillframe::cl {

class SwapGuesses {
public:
    explicit SwapGuesses(const Code& code);

    void beginGroup(Group& group);
    // For valid accesses outside private memory.
    void accessed(const Access& access, const std::uint8_t* present);

    bool isGuess(const Site& site) const { return m_verdicts[site.id] == Verdict::Guess; }
    // Whether isGuess has changed an answer since the last `settle`.
    bool changed() const { return m_changed; }
    void settle() { m_changed = false; }

private:
    // A site's verdict only ever moves down this list.
    enum class Verdict : std::uint8_t { Unknown, Guess, Unrelated };
    struct Read {
        std::uint32_t site;
        std::uint64_t value;
    };

    std::vector<bool> m_exchanges;   // by site; empty if the kernel has none
    std::vector<Verdict> m_verdicts; // by site
    // The latest at each address, by work-item and space.
    std::map<std::tuple<std::size_t, Space, std::uint64_t>, Read> m_reads;
    Group* m_group = nullptr;
    bool m_changed = false;
};

} // namespace stillframe::cl
