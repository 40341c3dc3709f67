// A pipeline for any state of a draw, with all that FixedState holds made static, but for the
// viewports and scissors. The player's thread.
#pragma once

#include "wrappers/vk/replay/objects.h"
#include "wrappers/vk/state/draw_state.h"

namespace stillframe::vk {

class OwnPipelines {
public:
    OwnPipelines(const Gpu& gpu, Objects& objects, const Catalog& catalog)
        : m_gpu(gpu), m_objects(objects), m_catalog(catalog) {}

    // Both throw Unavailable.
    VkPipeline of(const DrawState& state, VkPipelineCreateFlags added = 0);
    VkPipelineLayout layoutOf(const Program& program);

private:
    VkPipelineShaderStageCreateInfo stageInfoOf(const StageCode& stage, OwnObjects& modules,
                                                Arena& arena) const;
    void addGraphics(const DrawState& state, VkGraphicsPipelineCreateInfo& info, Arena& arena);
    VkPipelineRenderingCreateInfo formatsOf(const DrawState& state, Arena& arena) const;
    std::uint64_t identityOf(const DrawState& state, const VkGraphicsPipelineCreateInfo& info);

    const Gpu& m_gpu;
    Objects& m_objects;
    const Catalog& m_catalog;
    OwnObjects m_own{m_gpu};
    Output m_description;
    std::map<std::uint64_t, VkPipeline> m_pipelines;
    std::map<const Program*, VkPipelineLayout> m_layouts;
};

} // namespace stillframe::vk
