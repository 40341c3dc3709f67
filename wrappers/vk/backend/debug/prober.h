// Makes a draw in a state other than the program's, within the program's own pass, and keeps the
// buffer that probes write to. The replay must stand just before the draw. The player's thread.
#pragma once

#include "player/player_loop.h"
#include "player/shaders/spirv/probes.h"
#include "player/variant.h"
#include "wrappers/vk/backend/debug/own_pipelines.h"
#include "wrappers/vk/backend/queries.h"
#include "wrappers/vk/replay/replayer.h"

#include <deque>

namespace stillframe::vk {

// The draw cannot be changed in that way. The message is a sentence.
class NoProbe : public player::BadRequest {
public:
    using BadRequest::BadRequest;
};

class Prober {
public:
    using Edit = std::function<void(spirv::Editor&)>;
    using Step = std::function<void(VkCommandBuffer)>;
    struct Steps {
        Step before;
        Step after;
        Step instead; // of the program's own call
    };

    static constexpr std::uint32_t usualWords = 9 << 20;

    Prober(Replayer& replayer, const CaptureFile& file, const Survey& survey)
        : m_replayer(replayer), m_survey(survey),
          m_pipelines(replayer.gpu(), replayer.objects(), file.catalog()) {}

    // Throws NoProbe unless the draw can be changed at all.
    void require(const DrawState& state) const;
    void draw(const DrawState& state, const Steps& steps = {});

    // Each leaves the stage as that edit makes it. Only one without a purpose is sure to be called.
    void edit(DrawState& state, StageId id, const std::string& purpose, const Edit& how);
    void probe(DrawState& state, StageId id, const std::string& purpose, const Edit& how);
    // These change what is to be drawn.
    void silence(DrawState& state, bool keepsStores = false);
    void switchOff(DrawState& state, player::TestSet tests);
    static void useWhite(DrawState& state);
    static void keepTo(DrawState& state, player::Point pixel, bool replacesScissor);
    // The vertex shader is made to hand on what a fragment shader cannot know.
    spirv::Numbering number(DrawState& state, bool layered);
    spirv::Numbering numberingOf(const DrawState& state) const;

    // It comes before any probe that is to write there.
    void clearRecords(std::uint64_t words, const spirv::Words& start = {});
    spirv::Words readRecords(std::uint64_t first, std::uint64_t count);

    // It is the caller's until `reuseQueries`.
    std::pair<const Queries*, std::uint32_t> takeQueries(VkQueryType type, std::uint32_t count);
    void reuseQueries() { m_taken.clear(); }

    OwnPipelines& pipelines() { return m_pipelines; }

private:
    void setPatches(const std::vector<Patch>& patches, bool undo);

    Replayer& m_replayer;
    const Survey& m_survey;
    const Gpu& m_gpu = m_replayer.gpu();
    OwnPipelines m_pipelines;
    OwnObjects m_own{m_gpu};
    std::map<std::pair<std::uint64_t, std::string>, Stage> m_edited;
    std::optional<OwnObjects> m_ofRecords;
    VkBuffer m_records = VK_NULL_HANDLE;
    std::uint64_t m_recordWords = 0;
    VkDeviceAddress m_address = 0;
    VkBuffer m_unpatched = VK_NULL_HANDLE;
    std::map<VkQueryType, std::deque<Queries>> m_pools;
    std::map<VkQueryType, std::size_t> m_taken;
};

} // namespace stillframe::vk
