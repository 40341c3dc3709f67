#include "wrappers/vk/backend/debug/own_pipelines.h"

#include "base/bytes.h"
#include "player/long_work.h"
#include "player/player_loop.h"
#include "wrappers/vk/contents/pieces.h"

namespace stillframe::vk {
namespace {

const void* linked(const void* structure, const void* next, Arena& arena) {
    const std::size_t size =
        chainType.chained(static_cast<const VkBaseInStructure*>(structure)->sType)->size;
    auto* copy = static_cast<VkBaseInStructure*>(std::memcpy(arena.take(size), structure, size));
    copy->pNext = static_cast<const VkBaseInStructure*>(next);
    return copy;
}

// With `own` in place of any of its type, or with none of that type if it is null.
const void* chainWith(const void* chain, VkStructureType tag, const void* own, Arena& arena) {
    const void* made = own != nullptr ? linked(own, nullptr, arena) : nullptr;
    for (const auto* link = static_cast<const VkBaseInStructure*>(chain); link != nullptr;
         link = link->pNext)
        if (link->sType != tag)
            made = linked(link, made, arena);
    return made;
}

const void* ifThere(const auto& structure) {
    return structure.sType != 0 ? &structure : nullptr;
}

template <class T>
const T* kept(const std::vector<T>& all, Arena& arena) {
    return arena.copyOf(all.data(), all.size());
}

VkPipelineVertexInputStateCreateInfo vertexInputOf(const FixedState& state, Arena& arena) {
    std::vector<VkVertexInputBindingDescription> bindings;
    std::vector<VkVertexInputAttributeDescription> attributes;
    std::vector<VkVertexInputBindingDivisorDescriptionEXT> divisors;
    for (const auto& one : state.bindings) {
        if (one.sType != 0)
            bindings.push_back({one.binding, one.stride, one.inputRate});
        if (one.inputRate == VK_VERTEX_INPUT_RATE_INSTANCE && one.divisor != 1)
            divisors.push_back({one.binding, one.divisor});
    }
    for (const auto& one : state.attributes)
        if (one.sType != 0)
            attributes.push_back({one.location, one.binding, one.format, one.offset});
    const VkPipelineVertexInputDivisorStateCreateInfoEXT dividing{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT, nullptr,
        std::uint32_t(divisors.size()), kept(divisors, arena)};
    return {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            divisors.empty() ? nullptr : arena.copyOf(&dividing),
            0,
            std::uint32_t(bindings.size()),
            kept(bindings, arena),
            std::uint32_t(attributes.size()),
            kept(attributes, arena)};
}

// Each structure then stands by itself, and points into the state.
void complete(FixedState& fixed, std::size_t colorTargets, Arena& arena) {
    fixed.assembly.sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO;
    fixed.viewing = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        chainWith(fixed.viewing.pNext,
                  VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT,
                  ifThere(fixed.depthRange), arena),
        0,
        fixed.viewing.viewportCount,
        nullptr,
        fixed.viewing.viewportCount};
    fixed.raster.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO;
    fixed.raster.pNext =
        chainWith(fixed.raster.pNext,
                  VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT,
                  ifThere(fixed.clip), arena);
    fixed.multisample.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO;
    fixed.multisample.pSampleMask = fixed.sampleMask.data();
    fixed.tests.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO;
    fixed.blending.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO;
    fixed.blending.pNext =
        chainWith(fixed.blending.pNext, VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT,
                  nullptr, arena);
    fixed.blending.attachmentCount = std::min(colorTargets, fixed.attachments.size());
    fixed.blending.pAttachments = fixed.attachments.data();
    for (std::size_t at = 0; at < fixed.attachments.size(); ++at)
        if (fixed.colorWriteEnable[at] == VK_FALSE)
            fixed.attachments[at].colorWriteMask = 0;
}

} // namespace

VkPipelineLayout OwnPipelines::layoutOf(const Program& program) {
    if (program.isPipeline)
        return handleOf<VkPipelineLayout>(
            m_objects({VK_OBJECT_TYPE_PIPELINE_LAYOUT, program.layout}));
    if (m_layouts.contains(&program))
        return m_layouts[&program];
    std::vector<VkDescriptorSetLayout> sets;
    for (VkDescriptorSetLayout one : program.setLayouts)
        sets.push_back(handleOf<VkDescriptorSetLayout>(
            m_objects({VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, wordOf(one)})));
    return m_layouts[&program] =
               m_own.make(m_gpu.call.CreatePipelineLayout, m_gpu.call.DestroyPipelineLayout,
                          {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0,
                           std::uint32_t(sets.size()), sets.data(),
                           std::uint32_t(program.pushRanges.size()), program.pushRanges.data()});
}

VkPipelineShaderStageCreateInfo OwnPipelines::stageInfoOf(const StageCode& stage,
                                                          OwnObjects& modules, Arena& arena) const {
    const StageCode::Making& making = stage.making;
    std::vector<VkSpecializationMapEntry> entries;
    Bytes data;
    for (const auto& [id, bytes] : making.constants) {
        entries.push_back({id, std::uint32_t(data.size()), bytes.size()});
        data.insert(data.end(), bytes.begin(), bytes.end());
    }
    const VkSpecializationInfo constants{std::uint32_t(entries.size()), kept(entries, arena),
                                         data.size(), kept(data, arena)};
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size{
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr,
        making.subgroupSize};
    return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            making.subgroupSize != 0 ? arena.copyOf(&size) : nullptr,
            making.flags,
            making.stage,
            modules.make(m_gpu.call.CreateShaderModule, m_gpu.call.DestroyShaderModule,
                         {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                          4 * stage.words.size(), stage.words.data()}),
            making.entry.c_str(),
            entries.empty() ? nullptr : arena.copyOf(&constants)};
}

VkPipelineRenderingCreateInfo OwnPipelines::formatsOf(const DrawState& state, Arena& arena) const {
    const Pass::Subpass& targets = *state.targets();
    const auto formatOf = [&](std::uint32_t attachment) {
        return attachment < state.pass->attachments.size()
                   ? m_catalog.view(state.pass->attachments[attachment].view).format
                   : VK_FORMAT_UNDEFINED;
    };
    const auto ifTested = [&](VkImageAspectFlags aspect) {
        return formatOf((targets.tested & aspect) != 0 ? targets.depth : VK_ATTACHMENT_UNUSED);
    };
    std::vector<VkFormat> colors(targets.colors.size());
    std::ranges::transform(targets.colors, colors.begin(), formatOf);
    return {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
            nullptr,
            targets.viewMask,
            std::uint32_t(colors.size()),
            kept(colors, arena),
            ifTested(VK_IMAGE_ASPECT_DEPTH_BIT),
            ifTested(VK_IMAGE_ASPECT_STENCIL_BIT)};
}

void OwnPipelines::addGraphics(const DrawState& state, VkGraphicsPipelineCreateInfo& info,
                               Arena& arena) {
    FixedState& fixed = *arena.copyOf(&state.fixed);
    complete(fixed, state.colorTargets(), arena);
    const VkPipelineVertexInputStateCreateInfo input = vertexInputOf(fixed, arena);
    std::vector states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    states.insert(states.end(), state.otherDynamic.begin(), state.otherDynamic.end());
    const VkPipelineDynamicStateCreateInfo dynamic{
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0,
        std::uint32_t(states.size()), kept(states, arena)};
    if (state.pass->number != 0) {
        info.renderPass =
            handleOf<VkRenderPass>(m_objects({VK_OBJECT_TYPE_RENDER_PASS, state.pass->number}));
        info.subpass = state.subpass;
    } else {
        const VkPipelineRenderingCreateInfo formats = formatsOf(state, arena);
        info.pNext = linked(&formats, info.pNext, arena);
    }
    info.pVertexInputState = arena.copyOf(&input);
    info.pInputAssemblyState = &fixed.assembly;
    info.pTessellationState = state.stages.contains(StageId::HS) ? &fixed.tessellation : nullptr;
    info.pViewportState = &fixed.viewing;
    info.pRasterizationState = &fixed.raster;
    info.pMultisampleState = &fixed.multisample;
    info.pDepthStencilState = &fixed.tests;
    info.pColorBlendState = &fixed.blending;
    info.pDynamicState = arena.copyOf(&dynamic);
}

// Many of a program's pipelines become the same once their fragments are white, and a driver may
// take long for each. Layouts that are defined alike can stand for each other.
std::uint64_t OwnPipelines::identityOf(const DrawState& state,
                                       const VkGraphicsPipelineCreateInfo& info) {
    const Program& program = *state.program;
    m_description.clear();
    writeCall(m_description,
              args::CreateGraphicsPipelines{.createInfoCount = 1, .pCreateInfos = &info});
    if (program.isPipeline)
        writeCall(m_description, args::CreatePipelineLayout{
                                     .pCreateInfo = &pipelineLayoutOf(
                                         m_catalog, handleOf<VkPipelineLayout>(program.layout))});
    std::uint64_t identity =
        digestOf(m_description.bytes(), program.isPipeline ? 0 : wordOf(&program));
    for (const auto& [id, stage] : state.stages)
        identity = digestOf(
            {reinterpret_cast<const std::uint8_t*>(&stage->hash), sizeof stage->hash}, identity);
    return identity;
}

VkPipeline OwnPipelines::of(const DrawState& state, VkPipelineCreateFlags added) try {
    Arena arena;
    VkGraphicsPipelineCreateInfo graphics{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, nullptr,
                                          state.program->flags | added};
    for (const auto& [tag, link] : state.program->chained)
        graphics.pNext = linked(link, graphics.pNext, arena);
    if (state.pass != nullptr)
        addGraphics(state, graphics, arena);
    const std::uint64_t identity = identityOf(state, graphics);
    if (const auto known = m_pipelines.find(identity); known != m_pipelines.end())
        return known->second;
    player::reportActivity("compiling a changed pipeline");
    const player::LongWork compiling(std::chrono::minutes(10));
    OwnObjects modules(m_gpu);
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    for (const auto& [id, stage] : state.stages)
        stages.push_back(stageInfoOf(*stage, modules, arena));
    VkPipeline made = VK_NULL_HANDLE;
    if (state.pass == nullptr) {
        const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                               graphics.pNext, graphics.flags, stages.at(0),
                                               layoutOf(*state.program)};
        check(m_gpu.call.CreateComputePipelines(m_gpu.handle, VK_NULL_HANDLE, 1, &info, nullptr,
                                                &made),
              "making a changed pipeline");
    } else {
        graphics.stageCount = std::uint32_t(stages.size());
        graphics.pStages = stages.data();
        graphics.layout = layoutOf(*state.program);
        check(m_gpu.call.CreateGraphicsPipelines(m_gpu.handle, VK_NULL_HANDLE, 1, &graphics,
                                                 nullptr, &made),
              "making a changed pipeline");
    }
    return m_pipelines[identity] = m_own.keep(made, m_gpu.call.DestroyPipeline);
} catch (const DriverError& error) {
    throw Unavailable(error.what());
}

} // namespace stillframe::vk
