#include "server/analysis/alignment.h"

#include <algorithm>
#include <gmock/gmock.h>
#include <numeric>
#include <random>

namespace stillframe::server::analysis {
namespace {

// Also checks that each item comes once and in order, and that only equal ones are paired.
std::size_t countPairs(const Keys& a, const Keys& b) {
    std::size_t nextA = 0;
    std::size_t nextB = 0;
    std::size_t pairs = 0;
    for (const Step& step : align({{a, b}})) {
        if (step.a && step.b) {
            EXPECT_EQ(a.at(nextA), b.at(nextB));
            ++pairs;
        }
        EXPECT_TRUE(!step.a || step.a == nextA++);
        EXPECT_TRUE(!step.b || step.b == nextB++);
    }
    EXPECT_EQ(nextA, a.size());
    EXPECT_EQ(nextB, b.size());
    return pairs;
}

std::size_t mostPairs(const Keys& a, const Keys& b) {
    std::vector<std::size_t> row(b.size() + 1);
    for (const std::uint64_t key : a) {
        const std::vector<std::size_t> above = row;
        for (std::size_t at = 0; at < b.size(); ++at)
            row[at + 1] = key == b[at] ? above[at] + 1 : std::max(above[at + 1], row[at]);
    }
    return row.back();
}

Keys randomKeys(std::mt19937& random, std::size_t count, std::uint64_t kinds) {
    Keys keys(count);
    std::ranges::generate(keys, [&] { return random() % kinds; });
    return keys;
}

TEST(Alignment, IsTheBestOneForFewEdits) {
    std::mt19937 random(1);
    for (int turn = 0; turn < 500; ++turn) {
        const Keys a = randomKeys(random, random() % 30, 4);
        const Keys b = randomKeys(random, random() % 30, 4);
        ASSERT_EQ(countPairs(a, b), mostPairs(a, b)) << "turn " << turn;
    }
}

TEST(Alignment, PairsByALooserKeyOnlyBetweenStricterPairs) {
    EXPECT_THAT(align({{{1, 2, 3}, {9, 1, 8, 3}}, {{0, 0, 0}, {0, 0, 0, 0}}}),
                testing::ElementsAre(Step{{}, 0}, Step{0, 1}, Step{1, 2}, Step{2, 3}));
}

TEST(Alignment, KeepsItsPlaceThroughThousandsOfEdits) {
    std::mt19937 random(2);
    const Keys a = randomKeys(random, 50'000, 20);
    Keys b;
    for (std::size_t at = 0; at < a.size(); ++at) {
        if (at % 50 != 0)
            b.push_back(a[at]);
        if (at % 70 == 0)
            b.push_back(random() % 20);
    }
    EXPECT_GE(countPairs(a, b), 48'950);
}

TEST(Alignment, EndsForLongSequencesWithNoOrderInCommon) {
    Keys a(50'000);
    std::iota(a.begin(), a.end(), 0);
    EXPECT_LE(countPairs(a, {a.rbegin(), a.rend()}), 1);
}

} // namespace
} // namespace stillframe::server::analysis
