// A trace that is taken row by row. A store costs some compilers far more than a statement, and
// their time grows with the square of the stores. So a probe only chooses whether to keep its words
// in a few variables, the cells. Each run of the invocation keeps one row of them, and stores that
// at its end. The player's thread.
//
// A probe has its cells in turn: one for its number plus 1, then one for each word. A new row
// begins whenever a cell lies no further on than the one before. Cells that are passed over stay 0.
// A run stores its row and then the number of rows, after those of the runs before it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace stillframe::tracing {

// The cells of a row, for a shader that may discard in that many places. Each stores the row.
std::uint32_t rowWidth(std::size_t discards);

struct ProbeShape {
    std::uint32_t words = 0;
    bool implied = false; // it always follows the probe before, so its number has no cell
};

struct PassedProbe {
    std::uint32_t probe = 0;
    std::vector<std::uint32_t> words;
};

// Runs the draw that often, from an empty buffer, and gives what was stored. Gives nothing unless
// the invocation ran just once each time.
using RowRuns = std::function<std::vector<std::uint32_t>(std::uint32_t runs)>;

// Empty if the runs disagree, or if so many would take longer than compiling the stores.
std::optional<std::vector<PassedProbe>>
takeRows(std::uint32_t width, std::span<const ProbeShape> probes, const RowRuns& run);

} // namespace stillframe::tracing
