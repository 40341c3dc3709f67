#include "player/profile/profiler.h"
#include "tests/player/fake_backend.h"

#include <gmock/gmock.h>

namespace stillframe::player {
namespace {

using testing::ElementsAre;

FakeBackend clearAndDraw() {
    FakeBackend backend({{}, {.rectangles = {Rectangle()}, .milliseconds = 8}});
    backend.timer = [](std::uint32_t load) { return TimerReading{load * 0.9, load * 1.0}; };
    return backend;
}

TEST(TimerCheck, TheMedianDecides) {
    FakeBackend backend = clearAndDraw();
    for (const auto& [usual, odd] : {std::pair{0.9, 0.01}, {0.01, 0.9}}) {
        // Any five readings in a row have two odd ones.
        backend.timer = [usual = usual, odd = odd, turn = 0](std::uint32_t load) mutable {
            return TimerReading{load * (turn++ % 5 < 2 ? odd : usual), load * 1.0};
        };
        EXPECT_EQ(checkTimer(backend).sound, usual > odd);
    }
    backend.timer = nullptr;
    EXPECT_STREQ(checkTimer(backend).method(), "WallClock");
}

TEST(Profiler, NamesAreTameAndUniqueInAnyCase) {
    FakeBackend backend = clearAndDraw();
    const Profiler profiler(backend);
    EXPECT_EQ(profiler.counters().counters.at(2).name, "L2_hits");
    EXPECT_EQ(profiler.counters().counters.at(3).name, "l2_hits_2");
}

TEST(Profiler, CountersThatAreRefusedTogetherAreTakenApart) {
    FakeBackend backend = clearAndDraw();
    backend.mostCountersAtOnce = 1;
    const protocol::CounterTable table =
        Profiler(backend).profile({.counters = {3, 0, 1, 2}, .lastDraw = 2});
    EXPECT_EQ(table.timingMethod, "TimerQuery");
    // A clear passes no samples, whatever the driver counts.
    EXPECT_THAT(table.rows.at(0).values, ElementsAre(31, 1, 0, 21));
    EXPECT_THAT(table.rows.at(1).values, ElementsAre(32, 8, 12, 22));
    EXPECT_THAT(table.warnings, testing::IsEmpty());
}

TEST(Profiler, WhatIsRefusedAloneStaysEmpty) {
    FakeBackend backend = clearAndDraw();
    backend.mostCountersAtOnce = 0;
    const protocol::CounterTable table =
        Profiler(backend).profile({.counters = {1}, .lastDraw = 1});
    EXPECT_THAT(table.rows.at(0).values, ElementsAre(std::nullopt));
    EXPECT_EQ(table.warnings.size(), 1);
}

TEST(Bounds, EachTrialHasTimesOrAReason) {
    FakeBackend backend = clearAndDraw();
    const protocol::Bounds bounds = measureBounds(backend, {true}, {{}, 2, 3});
    EXPECT_THAT(bounds.unchanged.times.runs, ElementsAre(8, 8, 8));
    EXPECT_EQ(bounds.unchanged.samplesPassed, 16);
    EXPECT_THAT(bounds.onePixel.times.runs, ElementsAre(2, 2, 2));
    EXPECT_EQ(bounds.onePixel.samplesPassed, 1);
    EXPECT_EQ(bounds.tinyTextures.whyNot, "It cannot.");
    EXPECT_TRUE(measureBounds(backend, {true}, {{}, 1, 3}).trivialShader.times.empty());
}

} // namespace
} // namespace stillframe::player
