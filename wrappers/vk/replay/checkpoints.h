// Copies of all that the GPU writes, at a few of the frame's draws. With one, a replay gets there
// by the host's writes alone. The player's thread.
#pragma once

#include "player/checkpoint_plan.h"
#include "wrappers/vk/replay/command_stream.h"

namespace stillframe::vk {

class Checkpoints {
public:
    // There are none if anything that the GPU writes cannot be copied, or all is too large.
    Checkpoints(const CaptureFile& file, const Survey& survey, const Gpu& gpu, Objects& objects,
                OwnWork& work);

    player::CheckpointPlan& plan() { return m_plan; }
    // Both need the stream to be cut. False if the memory or an object is lacking.
    bool save(player::DrawId draw, const CommandStream::Standing& standing);
    const CommandStream::Standing& restore(player::DrawId draw);

private:
    // A buffer, or one layer of one mip.
    struct Part {
        Key resource;
        std::uint32_t mip = 0;
        std::uint32_t layer = 0;
    };
    struct Checkpoint {
        CommandStream::Standing standing;
        std::vector<std::uint64_t> copies; // by part
    };

    std::uint32_t listParts(const Survey& survey);
    std::uint64_t makeCopy(const Part& part);
    void transfer(const Checkpoint& checkpoint, bool saves);

    const Catalog& m_catalog;
    const Gpu& m_gpu;
    Objects& m_objects;
    OwnWork& m_work;
    OwnObjects m_own{m_gpu};
    std::vector<Part> m_parts;
    player::CheckpointPlan m_plan{0};
    std::map<player::DrawId, Checkpoint> m_saved;
};

} // namespace stillframe::vk
