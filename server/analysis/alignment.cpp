#include "server/analysis/alignment.h"

#include <algorithm>
#include <span>
#include <unordered_set>

namespace stillframe::server::analysis {
namespace {

using KeyView = std::span<const std::uint64_t>;
using Match = std::pair<std::size_t, std::size_t>;

constexpr std::ptrdiff_t mostEdits = 256;
constexpr std::ptrdiff_t unreached = -1;

// Myers's search for the shortest edit, given up after `mostEdits`. A path with d edits that ends
// in slot s has skipped s items of `a` and d - s of `b`; a front holds how far into `a` each got.
class EditSearch {
public:
    EditSearch(KeyView a, KeyView b) : m_a(a), m_b(b) {}

    // Adds the matches along the path that came furthest, last first, and returns its end.
    Match run(std::vector<Match>& matches) {
        std::ptrdiff_t best = 0;
        std::ptrdiff_t edits = 0;
        for (;; ++edits) {
            best = advance(edits);
            if (edits == mostEdits || progress(edits, best) == std::ssize(m_a) + std::ssize(m_b))
                break;
        }
        const Match end{m_fronts[edits][best], inB(edits, best, m_fronts[edits][best])};
        for (std::ptrdiff_t slot = best; edits >= 0; --edits) {
            const auto [start, earlierSlot] = entry(edits, slot);
            for (std::ptrdiff_t x = m_fronts[edits][slot]; x-- > start;)
                matches.emplace_back(x, inB(edits, slot, x));
            slot = earlierSlot;
        }
        return end;
    }

private:
    static std::ptrdiff_t inB(std::ptrdiff_t edits, std::ptrdiff_t slot, std::ptrdiff_t x) {
        return x + edits - 2 * slot;
    }

    std::ptrdiff_t progress(std::ptrdiff_t edits, std::ptrdiff_t slot) const {
        const std::ptrdiff_t x = m_fronts[edits][slot];
        return x == unreached ? unreached : x + inB(edits, slot, x);
    }

    // Where in `a` the path's last edit leaves it, and the slot that it came from.
    std::pair<std::ptrdiff_t, std::ptrdiff_t> entry(std::ptrdiff_t edits,
                                                    std::ptrdiff_t slot) const {
        if (edits == 0)
            return {0, 0};
        const std::vector<std::ptrdiff_t>& earlier = m_fronts[edits - 1];
        std::pair best{unreached, slot};
        if (slot < edits && inB(edits, slot, earlier[slot]) <= std::ssize(m_b))
            best.first = earlier[slot];
        if (slot > 0 && earlier[slot - 1] != unreached && earlier[slot - 1] < std::ssize(m_a) &&
            earlier[slot - 1] >= best.first)
            best = {earlier[slot - 1] + 1, slot - 1};
        return best;
    }

    // Makes the front for that many edits, and returns its best slot.
    std::ptrdiff_t advance(std::ptrdiff_t edits) {
        m_fronts.emplace_back(edits + 1);
        std::ptrdiff_t best = 0;
        for (std::ptrdiff_t slot = 0; slot <= edits; ++slot) {
            std::ptrdiff_t x = entry(edits, slot).first;
            if (x != unreached) {
                const KeyView rest = m_a.subspan(x);
                x += std::ranges::mismatch(rest, m_b.subspan(inB(edits, slot, x))).in1 -
                     rest.begin();
            }
            m_fronts[edits][slot] = x;
            if (progress(edits, slot) > progress(edits, best))
                best = slot;
        }
        return best;
    }

    KeyView m_a;
    KeyView m_b;
    std::vector<std::vector<std::ptrdiff_t>> m_fronts;
};

// The items whose key the other side has too. The rest can match nothing, however many they are.
struct Candidates {
    Candidates(KeyView ours, KeyView theirs) {
        const std::unordered_set<std::uint64_t> known(theirs.begin(), theirs.end());
        for (std::size_t at = 0; at < ours.size(); ++at) {
            if (known.contains(ours[at])) {
                keys.push_back(ours[at]);
                positions.push_back(at);
            }
        }
    }

    Keys keys;
    std::vector<std::size_t> positions;
};

std::vector<Match> findMatches(KeyView wholeA, KeyView wholeB) {
    const Candidates inA(wholeA, wholeB);
    const Candidates inB(wholeB, wholeA);
    std::vector<Match> matches;
    const auto add = [&](std::size_t a, std::size_t b) {
        matches.emplace_back(inA.positions[a], inB.positions[b]);
    };
    Match start;
    Match end{inA.keys.size(), inB.keys.size()};
    const auto anyLeft = [&] { return start.first < end.first && start.second < end.second; };
    // Equal ends come off first, so that one insertion of any size is found exactly.
    while (anyLeft() && inA.keys[start.first] == inB.keys[start.second])
        add(start.first++, start.second++);
    while (anyLeft() && inA.keys[end.first - 1] == inB.keys[end.second - 1])
        add(--end.first, --end.second);
    while (anyLeft()) {
        std::vector<Match> found;
        const Match reached = EditSearch(KeyView(inA.keys).first(end.first).subspan(start.first),
                                         KeyView(inB.keys).first(end.second).subspan(start.second))
                                  .run(found);
        for (const auto& [a, b] : found)
            add(start.first + a, start.second + b);
        start = {start.first + reached.first, start.second + reached.second};
    }
    std::ranges::sort(matches);
    return matches;
}

void alignBetween(std::span<const KeyPair> levels, Match start, Match end,
                  std::vector<Step>& steps) {
    if (levels.empty() || start.first == end.first || start.second == end.second) {
        for (std::size_t a = start.first; a < end.first; ++a)
            steps.push_back({a, std::nullopt});
        for (std::size_t b = start.second; b < end.second; ++b)
            steps.push_back({std::nullopt, b});
        return;
    }
    Match next = start;
    for (const auto& [a, b] :
         findMatches(KeyView(levels[0].a).first(end.first).subspan(start.first),
                     KeyView(levels[0].b).first(end.second).subspan(start.second))) {
        const Match match{start.first + a, start.second + b};
        alignBetween(levels.subspan(1), next, match, steps);
        steps.push_back({match.first, match.second});
        next = {match.first + 1, match.second + 1};
    }
    alignBetween(levels.subspan(1), next, end, steps);
}

} // namespace

std::vector<Step> align(const std::vector<KeyPair>& levels) {
    std::vector<Step> steps;
    alignBetween(levels, {}, {levels.at(0).a.size(), levels.at(0).b.size()}, steps);
    return steps;
}

} // namespace stillframe::server::analysis
