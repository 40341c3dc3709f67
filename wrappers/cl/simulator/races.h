// Finds accesses to the same byte that no barrier orders. Work-groups must be run one after
// another. The main thread.
#pragma once

#include "wrappers/cl/simulator/group.h"

namespace stillframe::cl {

class Races {
public:
    explicit Races(Findings& findings) : m_findings(findings) {}

    void beginGroup(Group& group);
    // A guess is a read that races only with plain writes.
    void accessed(const Access& access, const std::uint8_t* present, bool isGuess);
    void fenced(bool local, bool global);

private:
    struct Touch {
        std::uint32_t site = 0; // 0 for none
        std::uint32_t item = 0; // counted through all groups
        std::uint32_t phase = 0;
    };
    // Two readers are enough: a later writer differs from at least one of them.
    struct Cell {
        Touch write;
        std::array<Touch, 2> reads;
        std::array<Touch, 2> atomics;
        Touch guess;
    };
    // A cell stands for a word until something touches less than a word of the page.
    struct Page {
        std::size_t cellBytes = 4;
        std::vector<Cell> cells;
    };

    void touch(Cell& cell, const Access& access, std::uint64_t address, bool changes, bool isGuess);
    void report(const Touch& earlier, const char* verb, const Access& access,
                std::uint64_t address);

    Findings& m_findings;
    Group* m_group = nullptr;
    std::array<std::unordered_map<std::uint64_t, Page>, 2> m_pages; // global, then local
    std::array<std::uint32_t, 2> m_phases{};
    std::uint32_t m_barriers = 0; // with any fence; a read's phase is this

    std::uint32_t m_firstItem = 0; // of this group; the one after its last is the group as a whole
    std::vector<Index3> m_items;
    bool m_reported = false; // of the current access
};

} // namespace stillframe::cl
