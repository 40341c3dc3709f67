#include "player/shaders/trace/rows.h"

#include <gtest/gtest.h>

namespace stillframe::tracing {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr ProbeShape shapes[] = {{1}, {2, true}, {0}};

RowRuns giving(const Words& words) {
    return [words](std::uint32_t runs) {
        return Words(words.begin(), words.begin() + 5 * std::ptrdiff_t(runs));
    };
}

TEST(Rows, AProbesWordsMayBeZeroAndGoOnInTheNextRow) {
    const auto passed = takeRows(4, shapes, giving({0, 1, 0, 7, 2, 0, 0, 3, 0, 2}));
    std::vector<std::pair<std::uint32_t, Words>> found;
    for (const PassedProbe& one : passed.value_or(std::vector<PassedProbe>()))
        found.emplace_back(one.probe, one.words);
    EXPECT_EQ(found, (decltype(found){{0, {0}}, {1, {7, 0}}, {2, {}}}));
}

TEST(Rows, RunsThatDisagreeOrMakeNoSenseGiveNoTrace) {
    EXPECT_FALSE(takeRows(4, shapes, giving({3, 0, 0, 0, 2, 3, 0, 0, 0, 3})));
    EXPECT_FALSE(takeRows(4, shapes, giving({9, 0, 0, 0, 1})));
    EXPECT_FALSE(takeRows(4, shapes, giving({0, 0, 1, 5, 1})));
    EXPECT_FALSE(takeRows(4, shapes, [](std::uint32_t) { return Words(); }));
}

} // namespace
} // namespace stillframe::tracing
