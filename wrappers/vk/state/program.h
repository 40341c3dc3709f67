// A pipeline with its libraries merged, or a set of shader objects. Handles are the capture's
// numbers. The player's thread.
#pragma once

#include "player/shaders/spirv/reflection.h"
#include "wrappers/vk/calls/catalog.h"
#include "wrappers/vk/state/fixed_state.h"

#include <memory>
#include <set>

namespace stillframe::vk {

using protocol::StageId;

// One entry point, as it is specialized.
class StageCode {
public:
    struct Making {
        VkShaderStageFlagBits stage{};
        std::string entry;
        std::map<std::uint32_t, Bytes> constants;
        VkPipelineShaderStageCreateFlags flags = 0;
        std::uint32_t subgroupSize = 0; // if it demands one
        bool replaced = false;
    };

    StageCode(Making how, spirv::Words code);

    // Both throw BadModule.
    const spirv::Module& module() const;
    const spirv::Interface& uses() const;

    const Making making;
    const spirv::Words words;
    const std::uint64_t codeHash;
    const std::uint64_t hash; // with all of its making

private:
    mutable std::optional<spirv::Module> m_module;
    mutable std::optional<spirv::Interface> m_uses;
};

using Stage = std::shared_ptr<const StageCode>;
using Stages = std::map<StageId, Stage>;

struct Program {
    // Of a pipeline. One that traces rays gets no stages.
    Program(const Catalog& catalog, Key pipeline);
    Program(const Catalog& catalog, const std::set<std::uint64_t>& shaderObjects);

    Key key;
    bool isPipeline = true;
    Stages stages;
    FixedState fixed;
    std::set<VkDynamicState> dynamic;
    std::map<VkStructureType, const VkBaseInStructure*> chained; // those that a copy needs too
    VkPipelineCreateFlags flags = 0;
    std::uint64_t layout = 0;
    std::span<const VkDescriptorSetLayout> setLayouts;
    std::span<const VkPushConstantRange> pushRanges;

private:
    void addPart(const Catalog& catalog, Key pipeline, int depth);
    void addCommon(const Catalog& catalog, const auto& info);
    void addStage(const Catalog& catalog, const VkPipelineShaderStageCreateInfo& info);
};

const VkDescriptorSetLayoutCreateInfo& setLayoutOf(const Catalog& catalog,
                                                   VkDescriptorSetLayout layout);
const VkPipelineLayoutCreateInfo& pipelineLayoutOf(const Catalog& catalog, VkPipelineLayout layout);

} // namespace stillframe::vk
