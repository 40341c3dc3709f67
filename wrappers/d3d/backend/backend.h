// Direct3D 9, 10 and 11 as a back end of the player's core.
#pragma once

#include "player/backend.h"
#include "wrappers/d3d/backend/profile/timed_replay.h"
#include "wrappers/d3d/backend/recording.h"

namespace stillframe::d3d {

class ReplayBackend : public player::Backend {
public:
    explicit ReplayBackend(const CallRecording& recording)
        : m_recording(recording), m_replayer(recording.file()) {}

    const player::Recording& recording() const override { return m_recording; }
    std::string driver() override { return m_replayer.driver(); }
    std::string renderer() override;
    bool rowsFromBottom() const override { return false; }
    std::string nameOf(player::ResourceId resource) const override;

    void setExperiments(const std::vector<protocol::Experiment>& experiments) override;
    void checkShader(const protocol::Experiment& experiment) override;

    void invalidate() override { m_replayer.invalidate(); }
    player::ReplayReport replayFrame(const player::ReplayPlan& plan) override;
    protocol::Image pictureAfter(player::DrawId draw) override;
    std::optional<protocol::Image> finalPicture(std::size_t frame) override;
    std::optional<player::Target> window(std::size_t frame) override;
    std::vector<player::Result> visit(std::span<const player::Moment> moments,
                                      const Visitor& visitor) override;

    std::unique_ptr<player::AdviceRules> adviceRules(player::Findings& out) override;

    std::vector<protocol::DrawBindings> drawBindings() override;
    std::vector<protocol::Counter> counters() override;
    std::vector<player::CounterColumn> count(player::DrawId first, player::DrawId last,
                                             const std::vector<std::uint32_t>& counters) override;
    void testTimer(const std::function<void(const player::TimerTest&)>& use) override;
    player::TimedFrame& timedFrame() override;

private:
    const CallRecording& m_recording;
    Replayer m_replayer;
    std::optional<TimedReplay> m_timed;
};

} // namespace stillframe::d3d
