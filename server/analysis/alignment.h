// Pairs the items of two sequences in order, allowing for insertions and deletions. Any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace stillframe::server::analysis {

using Keys = std::vector<std::uint64_t>; // one for each item

struct KeyPair {
    Keys a;
    Keys b;
};

// A position in each sequence, or in only one.
struct Step {
    std::optional<std::size_t> a;
    std::optional<std::size_t> b;
    bool operator==(const Step&) const = default;
};

// Pairs items by the first level's keys, then what lies between those by the next, and so on. The
// pairing is the best one up to some hundred edits; past that, time stays in step with the length.
std::vector<Step> align(const std::vector<KeyPair>& levels);

} // namespace stillframe::server::analysis
