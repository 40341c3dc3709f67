#include "player/shaders/trace/rows.h"

#include <algorithm>
#include <chrono>

namespace stillframe::tracing {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t widestRow = 32;
constexpr std::uint32_t narrowestRow = 8;
constexpr std::uint32_t mostRows = 1 << 15;
constexpr std::uint32_t trialRuns = 32;
// Stores take at least so many times as long to compile as cells.
constexpr int costOfStores = 10;
constexpr std::chrono::seconds alwaysWorthIt{1};

std::optional<std::vector<PassedProbe>> splitIntoProbes(std::span<const std::uint32_t> cells,
                                                        std::span<const ProbeShape> probes) {
    std::vector<PassedProbe> passed;
    for (; !cells.empty(); cells = cells.subspan(1)) {
        if (cells[0] == 0)
            continue;
        // The first of the cells stays the last that was read.
        std::uint32_t probe = cells[0] - 1;
        do {
            if (probe >= probes.size() || probes[probe].words >= cells.size())
                return std::nullopt;
            const auto words = cells.subspan(1, probes[probe].words);
            passed.push_back({probe, {words.begin(), words.end()}});
            cells = cells.subspan(words.size());
        } while (++probe < probes.size() && probes[probe].implied);
    }
    return passed;
}

} // namespace

std::uint32_t rowWidth(std::size_t discards) {
    return std::max<std::uint32_t>(widestRow / (discards + 1) / 4 * 4, narrowestRow);
}

std::optional<std::vector<PassedProbe>>
takeRows(std::uint32_t width, std::span<const ProbeShape> probes, const RowRuns& run) {
    Words stored;
    const auto timeOf = [&](std::uint32_t runs) {
        const auto start = std::chrono::steady_clock::now();
        stored = run(runs);
        return std::chrono::steady_clock::now() - start;
    };
    const auto compiling = timeOf(1);
    const std::uint32_t rows = stored.size() > width ? stored[width] : 0;
    if (rows == 0 || rows > mostRows)
        return std::nullopt;
    if (rows > trialRuns &&
        timeOf(trialRuns) / trialRuns * rows > alwaysWorthIt + costOfStores * compiling)
        return std::nullopt;
    if (rows > 1)
        stored = run(rows);
    if (stored.size() < std::size_t(rows) * (width + 1))
        return std::nullopt;
    Words cells;
    for (std::uint32_t row = 0; row < rows; ++row) {
        const auto own = std::span(stored).subspan(std::size_t(row) * (width + 1), width + 1);
        if (own.back() != rows)
            return std::nullopt;
        cells.insert(cells.end(), own.begin(), own.end() - 1);
    }
    return splitIntoProbes(cells, probes);
}

} // namespace stillframe::tracing
