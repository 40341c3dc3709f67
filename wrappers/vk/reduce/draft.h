// A Vulkan capture as steps. A draw needs all the state that it starts with, and barriers stay, so
// that no cut leaves a call that the API forbids. The player's thread.
#pragma once

#include "player/reduce/draft.h"
#include "wrappers/vk/replay/survey.h"

namespace stillframe::vk {

class Draft : public player::Draft {
public:
    // `frame` is a position among the survey's.
    Draft(const CaptureFile& file, const Survey& survey, std::size_t frame);

    // One block of an sfLoad, with a step for each piece, or one for a buffer's bytes.
    struct Load {
        Contents contents;
        player::StepId firstStep = player::noStep;
    };

    const CaptureFile& file() const { return m_file; }
    const Survey& survey() const { return m_survey; }
    std::size_t frame() const { return m_frame; }
    const std::map<Key, player::StepId>& objects() const { return m_objects; }
    // By position. With none, no replay needs the call.
    const std::vector<player::StepId>& stepsOfCalls() const { return m_calls; }
    const std::vector<Load>& loadsAt(std::size_t position) const { return m_loads.at(position); }

    // Takes from a barrier what names an object that is cut. False if it had only those.
    bool trimBarrier(const Command& command, void* arguments,
                     const player::Selection& selection) const;

    std::vector<player::Parcel> write(const player::Selection& selection) const override;

private:
    friend class Dissection;

    const CaptureFile& m_file;
    const Survey& m_survey;
    std::size_t m_frame;
    std::map<Key, player::StepId> m_objects;
    std::vector<player::StepId> m_calls;
    std::map<std::size_t, std::vector<Load>> m_loads;
};

inline bool isBarrier(const Command& command) {
    return command.has(Trait::ChangesLayouts) &&
           !command.has(Trait::BeginsPass | Trait::Unreplayed);
}

inline Key resourceOf(const args::SfLoad& load) {
    return wordOf(load.image) != 0 ? imageKey(load.image) : bufferKey(load.buffer);
}

} // namespace stillframe::vk
