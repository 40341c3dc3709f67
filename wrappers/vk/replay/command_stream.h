// Records a capture's commands into the player's one command buffer, which may be ended after any
// of them. A render pass is then ended too, and later goes on in a twin that loads what it stored.
// The player's thread.
#pragma once

#include "wrappers/vk/replay/objects.h"

#include <set>

namespace stillframe::vk {

class CommandStream {
public:
    struct OpenPass {
        std::size_t position = 0;
        std::uint32_t subpass = 0;
        bool skipped = false;
    };
    struct Bracket {
        std::size_t position = 0;
        bool inPass = false;
    };
    // All that `resume` needs.
    struct Standing {
        std::unordered_map<std::uint64_t, std::size_t> state; // the last call in each slot
        std::map<std::uint64_t, std::size_t> lackingState;    // those of them that were left out
        std::optional<OpenPass> pass;
        std::optional<Bracket> condition;
        std::optional<Bracket> feedback;
    };

    CommandStream(const CaptureFile& file, const Survey& survey, const Gpu& gpu, Objects& objects,
                  OwnWork& work)
        : m_calls(file.calls()), m_survey(survey), m_gpu(gpu), m_objects(objects), m_work(work) {}

    // False if it is left out for something that the replay lacks.
    bool record(std::size_t position);
    // In place of `record`, for a draw. A pass begins without clearing.
    void skip(std::size_t position);
    // A draw, in whatever state the caller has set since `resume`. The program's is then set again.
    void issueChanged(const std::function<void()>& draw);
    void issue(std::size_t position, bool resumed = false);
    // Whether that draw would be recorded.
    bool canDraw(std::size_t position) const {
        return !(m_now.pass && m_now.pass->skipped) && !lacksStateFor(m_calls[position].command());
    }
    // A primary command buffer starts with no state.
    void forgetState();
    // After it, anything may be recorded or submitted.
    void cut();
    // The command buffer, as the next call is to find it.
    VkCommandBuffer resume();
    // Whether a cut has lost something, so that what follows is not what the program drew.
    bool isSpoiled() const { return m_spoiled; }
    const Standing& standing() const { return m_now; }
    void reset(Standing to);

    std::set<std::string> warnings;

private:
    void issueState();
    void follow(const StoredCall& call, std::size_t position);
    void beginPass(bool resumed);
    void endPass();
    bool lacksStateFor(const Command& command) const;

    const std::vector<StoredCall>& m_calls;
    const Survey& m_survey;
    const Gpu& m_gpu;
    Objects& m_objects;
    OwnWork& m_work;
    Arena m_arena;
    Standing m_now;
    bool m_isCut = true;
    bool m_stateIsOurs = false;
    bool m_spoiled = false;
};

} // namespace stillframe::vk
