// The state in which a draw starts, as the capture's calls say. The player's thread.
#pragma once

#include "wrappers/vk/replay/survey.h"
#include "wrappers/vk/state/descriptors.h"

#include <bit>

namespace stillframe::vk {

struct Push {
    VkShaderStageFlags stages = 0;
    std::uint32_t offset = 0;
    Bytes bytes;
    bool isOurs = false;
};

// Bytes that a buffer has for this draw alone.
struct Patch {
    Key buffer;
    std::uint64_t offset = 0;
    Bytes bytes;
};

struct DrawState {
    player::DrawId draw = 0;
    const Program* program = nullptr; // null if it runs no shader
    const Pass* pass = nullptr;
    std::uint32_t subpass = 0;
    Stages stages;
    FixedState fixed;
    std::set<VkDynamicState> otherDynamic; // that `fixed` does not hold
    std::map<std::uint32_t, BufferRange> vertexBuffers;
    BufferRange indices;
    VkIndexType indexType = VK_INDEX_TYPE_UINT16;
    BoundSets sets;
    std::vector<Push> pushes;
    std::vector<Patch> patches;
    bool isChanged = false; // from what the program did
    std::shared_ptr<Arena> arguments;

    // Null if it has none.
    Stage stage(StageId id) const { return stages.contains(id) ? stages.at(id) : nullptr; }
    // That which hands its vertices to the rasterizer.
    std::optional<StageId> lastVertexStage() const;
    const Pass::Subpass* targets() const {
        return pass != nullptr ? &pass->subpasses[subpass] : nullptr;
    }
    std::size_t colorTargets() const { return pass != nullptr ? targets()->colors.size() : 0; }
    std::uint32_t viewMask() const { return pass != nullptr ? targets()->viewMask : 0; }
    std::uint32_t firstView() const { return viewMask() != 0 ? std::countr_zero(viewMask()) : 0; }
    Bytes pushedFor(VkShaderStageFlagBits stage) const;
    // Whether a shader writes to a buffer or an image.
    bool stores() const;
    VkColorComponentFlags channelsWritten(std::uint32_t output) const;
};

// Follows the calls forwards, and starts again if it must go back.
class StateReader {
public:
    StateReader(const CaptureFile& file, const Survey& survey) : m_file(file), m_survey(survey) {}

    DrawState at(player::DrawId draw);
    const Program& pipeline(std::uint64_t number);

private:
    std::vector<std::size_t> liveCallsAt(player::DrawId draw);
    const Program& boundShaders(const std::vector<std::size_t>& live, bool computes);
    void apply(DrawState& state, const StoredCall& call, VkPipelineBindPoint point) const;

    const CaptureFile& m_file;
    const Survey& m_survey;
    std::size_t m_position = 0;
    std::unordered_map<std::uint64_t, std::size_t> m_live; // the last call in each slot
    std::map<std::uint64_t, Program> m_pipelines;
    std::map<std::set<std::uint64_t>, Program> m_shaderObjects;
};

} // namespace stillframe::vk
