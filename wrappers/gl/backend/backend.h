// OpenGL under the player's core. The player's thread.
#pragma once

#include "player/backend.h"
#include "wrappers/gl/backend/debug/fragment_runs.h"
#include "wrappers/gl/backend/inspect/image_hasher.h"
#include "wrappers/gl/backend/inspect/pipeline.h"
#include "wrappers/gl/backend/profile/counters.h"
#include "wrappers/gl/backend/profile/timed_replay.h"
#include "wrappers/gl/backend/recording.h"

namespace stillframe::gl {

class Backend : public player::Backend {
public:
    explicit Backend(const Recording& recording)
        : m_recording(recording), m_replayer(recording.file()) {}

    Replayer& replayer() { return m_replayer; }
    // For answers that run calls of their own, which the first replay would take for the frame's.
    Replayer& checkedReplayer();
    FragmentRuns& fragmentRuns() { return m_fragments; }
    ImageHasher& hasher() { return m_hasher; }
    PipelineReader& pipelines();

    const player::Recording& recording() const override { return m_recording; }
    std::string driver() override { return m_replayer.device().driver(); }
    bool rowsFromBottom() const override { return true; }
    std::string nameOf(player::ResourceId resource) const override;
    std::vector<player::MissingRead> missingReads() override;

    void setExperiments(const std::vector<protocol::Experiment>& experiments) override;
    void checkShader(const protocol::Experiment& experiment) override;

    void invalidate() override;
    player::ReplayReport replayFrame(const player::ReplayPlan& plan) override;
    protocol::Image pictureAfter(player::DrawId draw) override;
    std::optional<protocol::Image> finalPicture(std::size_t frame) override;
    std::optional<player::Target> window(std::size_t frame) override;
    std::vector<player::Result> visit(std::span<const player::Moment> moments,
                                      const Visitor& visitor) override;
    std::vector<std::uint64_t> takeHashes() override { return m_hasher.take(); }

    std::unique_ptr<player::AdviceRules> adviceRules(player::Findings& out) override;
    std::vector<protocol::CallNote> messages() override;

    std::vector<protocol::DrawBindings> drawBindings() override;
    std::vector<protocol::Counter> counters() override;
    std::vector<player::CounterColumn> count(player::DrawId first, player::DrawId last,
                                             const std::vector<std::uint32_t>& counters) override;
    void testTimer(const std::function<void(const player::TimerTest&)>& use) override;
    player::TimedFrame& timedFrame() override { return m_timed; }

private:
    Counters& knownCounters();

    const Recording& m_recording;
    Replayer m_replayer;
    FragmentRuns m_fragments{m_replayer};
    ImageHasher m_hasher{m_replayer};
    TimedReplay m_timed{m_replayer};
    std::optional<PipelineReader> m_pipelines;
    std::optional<Counters> m_counters;
};

} // namespace stillframe::gl
