// A back end with no driver, for a FakeScene. Each draw is one call.
#pragma once

#include "tests/player/fake_scene.h"

namespace stillframe::player {

class FakeBackend : public Backend, Recording, TimedFrame {
public:
    static constexpr ResourceId windowId{0, 0, 1};

    explicit FakeBackend(std::vector<FakeDraw> draws, bool fromBottom = false);

    // What a test may set.
    std::vector<FakeDraw> scene;        // from draw 1
    std::vector<protocol::Image> shown; // by the program, in each frame
    std::vector<LoggedCall> logged;
    std::function<void(ReplayReport&)> onReplay = [](ReplayReport&) {};
    std::vector<MissingRead> missing;
    std::vector<Waste> wasted;
    Examination facts; // besides the targets
    TimerTest timer;
    std::size_t mostCountersAtOnce = 99;

    // What it may look at.
    int visits = 0;

    // Each frame has so many of the draws as its record says.
    void cutIntoFrames(const std::vector<protocol::FrameRecord>& records);
    FakeWindow windowAt(std::size_t position) const;

    const Recording& recording() const override { return *this; }
    std::string driver() override { return "fake"; }
    bool rowsFromBottom() const override { return m_fromBottom; }
    std::string nameOf(ResourceId resource) const override;
    std::vector<MissingRead> missingReads() override { return missing; }
    void setExperiments(const std::vector<protocol::Experiment>& /*experiments*/) override {}
    void checkShader(const protocol::Experiment& /*experiment*/) override {}
    void invalidate() override {}
    ReplayReport replayFrame(const ReplayPlan& plan) override;
    protocol::Image pictureAfter(DrawId draw) override;
    std::optional<protocol::Image> finalPicture(std::size_t frame) override {
        return pictureAfter(m_draws.frames[frame].lastDraw);
    }
    std::optional<Target> window(std::size_t frame) override;
    std::vector<Result> visit(std::span<const Moment> moments, const Visitor& visitor) override;
    std::unique_ptr<AdviceRules> adviceRules(Findings& out) override;
    std::vector<protocol::DrawBindings> drawBindings() override { return {}; }
    std::vector<protocol::Counter> counters() override;
    std::vector<CounterColumn> count(DrawId first, DrawId last,
                                     const std::vector<std::uint32_t>& counters) override;
    void testTimer(const std::function<void(const TimerTest&)>& use) override;
    TimedFrame& timedFrame() override { return *this; }

private:
    const protocol::CaptureInfo& info() const override { return m_info; }
    std::optional<protocol::Image> presented(std::size_t frame) const override {
        return shown[frame];
    }
    const DrawList& draws() const override { return m_draws; }
    std::vector<protocol::Event> events() const override { return {}; }
    std::vector<LoggedCall> log() const override { return logged; }
    protocol::TracedCall textOf(const LoggedCall& call) const override {
        return {.function = std::string(call.name)};
    }
    std::vector<protocol::CallNote> errors() const override { return {}; }
    std::vector<Transfer> transfers() const override { return {}; }
    std::vector<Waste> wastes() const override { return wasted; }

    std::vector<FrameStep> listSteps() override;
    std::string textOf(const FrameStep& step) override { return std::string(step.name); }
    void restart() override {}
    void runTo(std::size_t /*position*/) override {}
    bool readBack(const FrameStep& /*step*/) override { return true; }
    void awaitIdle() override {}

    bool m_fromBottom;
    protocol::CaptureInfo m_info;
    DrawList m_draws;
};

} // namespace stillframe::player
