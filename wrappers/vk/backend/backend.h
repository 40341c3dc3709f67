// The player core's back end for Vulkan. The player's thread.
#pragma once

#include "player/debug/experiments.h"
#include "wrappers/vk/backend/advice/validation.h"
#include "wrappers/vk/backend/debug/prober.h"
#include "wrappers/vk/backend/inspect/image_hasher.h"
#include "wrappers/vk/backend/recording.h"
#include "wrappers/vk/backend/targets.h"
#include "wrappers/vk/replay/replayer.h"
#include "wrappers/vk/state/changes.h"

namespace stillframe::vk {

using FragmentRecords = std::vector<spirv::FragmentRecord>;

class Backend : public player::Backend, private player::TimedFrame {
public:
    explicit Backend(const PlayedRecording& recording)
        : m_recording(recording), m_states(recording.file(), recording.survey()) {}

    const PlayedRecording& played() const { return m_recording; }
    // It is made at the first need, and again after its device was lost.
    Replayer& replayer();
    Replayer& settledAt(std::size_t position);
    // For whoever is to write to a resource.
    Replayer& changingAt(std::size_t position);
    Prober& prober();
    ImageHasher& hasher();
    // With the experiments.
    DrawState stateOf(player::DrawId draw);
    bool switchesOff(player::DrawId draw) const { return m_experiments.switchesOff(draw); }

    // These keep what is slow to get. The first is null unless the GPU leaves that buffer alone.
    const Bytes* steadyBytes(Key buffer, std::size_t position);
    const std::vector<protocol::Shader>&
    textsOf(const StageCode& stage, std::vector<protocol::Shader> (*make)(const StageCode&));
    const Validation& validation();
    std::pair<std::string, FragmentRecords> lastFragments; // with what was asked

    const player::Recording& recording() const override { return m_recording; }
    std::string driver() override { return replayer().gpu().properties.deviceName; }
    bool rowsFromBottom() const override { return false; }
    std::string nameOf(player::ResourceId resource) const override {
        return keyOf(resource).name();
    }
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
    std::vector<std::uint64_t> takeHashes() override;
    std::unique_ptr<player::AdviceRules> adviceRules(player::Findings& out) override;
    std::vector<protocol::DrawBindings> drawBindings() override;

    // These are in profiling.cpp.
    std::vector<protocol::Counter> counters() override;
    std::vector<player::CounterColumn> count(player::DrawId first, player::DrawId last,
                                             const std::vector<std::uint32_t>& counters) override;
    void testTimer(const std::function<void(const player::TimerTest&)>& use) override;
    player::TimedFrame& timedFrame() override { return *this; }

private:
    std::vector<player::FrameStep> listSteps() override;
    std::string textOf(const player::FrameStep& step) override;
    void restart() override;
    void runTo(std::size_t position) override;
    bool readBack(const player::FrameStep& /*step*/) override { return false; }
    void awaitIdle() override;

    // Turns a lost device into a message that names the draw.
    void driving(const std::function<void(Replayer&)>& work);
    bool standIn(std::size_t position);
    void dropDevice();
    bool usesAtomics();
    player::DrawId findLostDraw(const DeviceLost& loss);
    std::optional<protocol::Image> shownPicture(std::size_t frame, std::size_t position);
    void scramble(const ImagePlace& place);
    std::vector<player::WrittenCheck> checkWritten(const player::Frame& frame);

    const PlayedRecording& m_recording;
    const Survey& m_survey = m_recording.survey();
    const Catalog& m_catalog = m_recording.file().catalog();
    StateReader m_states;
    player::DrawExperiments m_experiments;
    std::vector<Replacement> m_replacements;
    std::unique_ptr<Replayer> m_replayer;
    std::unique_ptr<Prober> m_prober;
    std::unique_ptr<ImageHasher> m_hasher;
    std::map<Key, std::pair<std::size_t, Bytes>> m_steady; // with the submit that it holds for
    std::map<std::pair<std::uint64_t, bool>, std::vector<protocol::Shader>> m_texts;
    std::optional<Validation> m_validation;
};

} // namespace stillframe::vk
