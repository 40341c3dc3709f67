#include "player/profile/frame_timing.h"

#include <gmock/gmock.h>
#include <thread>
#include <utility>

namespace stillframe::player {
namespace {

using protocol::CallCost;
using Kind = CallCost::Kind;
using Role = FrameStep::Role;
using testing::ElementsAre;

// As on a GPU, a call returns at once, and its work shows only in the next wait.
class QueuedFrame : public TimedFrame {
public:
    void add(FrameStep step, int milliseconds = 0) {
        step.begin = m_steps.size();
        step.end = step.line = m_steps.size() + 1;
        m_steps.push_back(step);
        m_work.emplace_back(milliseconds);
    }

    std::vector<FrameStep> listSteps() override { return m_steps; }
    std::string textOf(const FrameStep& step) override { return std::string(step.name) + "()"; }
    void restart() override { m_position = 0; }
    void runTo(std::size_t position) override {
        for (; m_position < position; ++m_position)
            m_queued += m_work[m_position];
    }
    bool readBack(const FrameStep& step) override { return step.name != "refused"; }
    void awaitIdle() override { std::this_thread::sleep_for(std::exchange(m_queued, {})); }

private:
    std::vector<FrameStep> m_steps;
    std::vector<std::chrono::milliseconds> m_work;
    std::chrono::milliseconds m_queued{};
    std::size_t m_position = 0;
};

class Timing : public testing::TestWithParam<bool> {
protected:
    void SetUp() override {
        frame.add({.name = "bind"});
        frame.add({.role = Role::Draw, .name = "draw"}, 60);
        frame.add({.role = Role::MarkerBegin});
        frame.add({.kind = Kind::Mipmaps, .name = "mips"}, 10);
        frame.add({.role = Role::MarkerEnd});
        frame.add({.name = "bind"});
        frame.add({.role = Role::Draw, .name = "draw"});
        frame.add({.kind = Kind::ReadBack, .name = "refused", .inProgram = 500});
        timeByWallClock(frame,
                        {.lastDraw = 2, .repeats = 3, .wholeFrame = true, .otherCalls = true},
                        GetParam(), table);
    }
    CallCost costOf(const std::string& call) const {
        const std::vector<CallCost> costs = table.otherCalls.value_or(std::vector<CallCost>());
        const auto found = std::ranges::find(costs, call, &CallCost::call);
        return found == costs.end() ? CallCost() : *found;
    }

    QueuedFrame frame;
    protocol::CounterTable table{.rows = {{1}, {2}}};
};

TEST_P(Timing, ACallGetsItsOwnWorkAndNotThatOfTheDrawBefore) {
    const CallCost mips = costOf("mips()");
    ASSERT_EQ(mips.times.runs.size(), 3);
    EXPECT_GE(mips.times.lowest(), 10);
    EXPECT_LT(mips.times.lowest(), 70);
    EXPECT_EQ(std::tuple(mips.line, mips.draw, mips.group), std::tuple(4, 2, 1));
    EXPECT_EQ(costOf("bind").count, 2);
}

TEST_P(Timing, DrawsHaveRowsOrElseCountAsSubmitted) {
    EXPECT_EQ(costOf("draw").count, GetParam() ? 0 : 2);
    EXPECT_EQ(!table.rows[0].times.empty() && table.rows[0].times.lowest() >= 60, GetParam());
}

TEST_P(Timing, WhatCannotBeRepeatedTakesTheProgramsTime) {
    EXPECT_THAT(costOf("refused()").times.runs, ElementsAre(500, 500, 500));
    EXPECT_FALSE(costOf("refused()").replayed);
    EXPECT_GE(table.frameTime.lowest(), 570);
    EXPECT_THAT(table.warnings, ElementsAre(testing::HasSubstr("refused")));
}

TEST(Compiling, TakesNoLessThanItTookTheProgram) {
    QueuedFrame frame;
    frame.add({.kind = Kind::Compile, .name = "link", .inProgram = 400});
    protocol::CounterTable table;
    timeByWallClock(frame, {.repeats = 3, .wholeFrame = true}, true, table);
    EXPECT_GE(table.frameTime.lowest(), 400);
}

INSTANTIATE_TEST_SUITE_P(DrawsByWallClock, Timing, testing::Bool());

} // namespace
} // namespace stillframe::player
