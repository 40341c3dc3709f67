#include "wrappers/vk/capture/ignored_pointers.h"

#include <vulkan/vk_layer.h>

namespace stillframe::vk {
namespace {

constexpr VkGraphicsPipelineLibraryFlagsEXT vertexInput =
    VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT;
constexpr VkGraphicsPipelineLibraryFlagsEXT beforeRasterizing =
    VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
constexpr VkGraphicsPipelineLibraryFlagsEXT fragmentShader =
    VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
constexpr VkGraphicsPipelineLibraryFlagsEXT fragmentOutput =
    VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;

class PipelineCleaner {
public:
    PipelineCleaner(const Device& device, VkGraphicsPipelineCreateInfo& info, Arena& arena)
        : m_device(device), m_info(info), m_arena(arena), m_parts(partsOf(info)) {}

    void clean() {
        VkShaderStageFlags stages = 0;
        if (!has(beforeRasterizing | fragmentShader))
            std::tie(m_info.stageCount, m_info.pStages) = std::pair(0, nullptr);
        for (const auto& stage : listOf(m_info.pStages, m_info.stageCount))
            stages |= stage.stage;
        const bool fetches = has(vertexInput) && (stages & VK_SHADER_STAGE_MESH_BIT_EXT) == 0;
        keepIf(m_info.pVertexInputState, fetches && !isDynamic(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT));
        keepIf(m_info.pInputAssemblyState, fetches);
        keepIf(m_info.pTessellationState, (stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) != 0);
        keepIf(m_info.pRasterizationState, has(beforeRasterizing));
        const bool rasterizes = m_info.pRasterizationState == nullptr ||
                                m_info.pRasterizationState->rasterizerDiscardEnable == VK_FALSE ||
                                isDynamic(VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
        keepIf(m_info.pViewportState, rasterizes && has(beforeRasterizing));
        keepIf(m_info.pMultisampleState, rasterizes && has(fragmentShader | fragmentOutput));
        const auto [hasColor, hasDepth] = cleanTargets();
        keepIf(m_info.pDepthStencilState, rasterizes && has(fragmentShader) && hasDepth);
        keepIf(m_info.pColorBlendState, rasterizes && has(fragmentOutput) && hasColor);
        cleanArrays();
    }

private:
    static VkGraphicsPipelineLibraryFlagsEXT partsOf(const VkGraphicsPipelineCreateInfo& info) {
        if (const auto* parts = findInChain<VkGraphicsPipelineLibraryCreateInfoEXT>(
                info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT))
            return parts->flags;
        const auto* linked = findInChain<VkPipelineLibraryCreateInfoKHR>(
            info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
        const bool hasNone = isLibrary(info) || (linked != nullptr && linked->libraryCount != 0);
        return hasNone ? 0 : vertexInput | beforeRasterizing | fragmentShader | fragmentOutput;
    }

    bool has(VkGraphicsPipelineLibraryFlagsEXT anyOfParts) const {
        return (m_parts & anyOfParts) != 0;
    }
    bool isDynamic(VkDynamicState state) const {
        const VkPipelineDynamicStateCreateInfo* all = m_info.pDynamicState;
        return all != nullptr &&
               std::ranges::count(listOf(all->pDynamicStates, all->dynamicStateCount), state) != 0;
    }
    static void keepIf(auto*& pointer, bool isRead) { pointer = isRead ? pointer : nullptr; }
    template <class State>
    State* own(const State*& state) {
        return state != nullptr ? changeable(state = m_arena.copyOf(state)) : nullptr;
    }

    // Whether it has colour, and depth or stencil.
    std::pair<bool, bool> cleanTargets() {
        const auto pass =
            has(beforeRasterizing | fragmentShader | fragmentOutput)
                ? m_device.find<RenderPass>(VK_OBJECT_TYPE_RENDER_PASS, m_info.renderPass)
                : nullptr;
        auto* formats = ownInChain<VkPipelineRenderingCreateInfo>(
            m_info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, m_arena);
        if (formats != nullptr && (pass || !has(fragmentOutput)))
            std::tie(formats->colorAttachmentCount, formats->pColorAttachmentFormats) =
                std::pair(0, nullptr);
        if (pass && m_info.subpass < pass->outline.subpasses.size()) {
            const Pass::Subpass& subpass = pass->outline.subpasses[m_info.subpass];
            return {std::ranges::any_of(subpass.colors,
                                        [](auto one) { return one != VK_ATTACHMENT_UNUSED; }),
                    subpass.depth != VK_ATTACHMENT_UNUSED};
        }
        const auto* given = findInChain<VkPipelineRenderingCreateInfo>(
            m_info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
        return {given != nullptr && given->colorAttachmentCount != 0,
                !has(fragmentOutput) ||
                    (given != nullptr && (given->depthAttachmentFormat != VK_FORMAT_UNDEFINED ||
                                          given->stencilAttachmentFormat != VK_FORMAT_UNDEFINED))};
    }

    void cleanArrays() {
        if (VkPipelineViewportStateCreateInfo* views = own(m_info.pViewportState)) {
            keepIf(views->pViewports, !isDynamic(VK_DYNAMIC_STATE_VIEWPORT) &&
                                          !isDynamic(VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT));
            keepIf(views->pScissors, !isDynamic(VK_DYNAMIC_STATE_SCISSOR) &&
                                         !isDynamic(VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT));
        }
        if (VkPipelineMultisampleStateCreateInfo* samples = own(m_info.pMultisampleState))
            keepIf(samples->pSampleMask, !isDynamic(VK_DYNAMIC_STATE_SAMPLE_MASK_EXT));
        if (VkPipelineColorBlendStateCreateInfo* blending = own(m_info.pColorBlendState))
            keepIf(blending->pAttachments,
                   !isDynamic(VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) ||
                       !isDynamic(VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT) ||
                       !isDynamic(VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT));
    }

    const Device& m_device;
    VkGraphicsPipelineCreateInfo& m_info;
    Arena& m_arena;
    VkGraphicsPipelineLibraryFlagsEXT m_parts;
};

template <class Item>
void pack(const Item*& items, std::uint32_t count, std::uint32_t& stride, Arena& arena) {
    auto* packed = static_cast<Item*>(arena.take(count * sizeof(Item)));
    for (std::uint32_t at = 0; at < count; ++at)
        packed[at] = protocol::calls::valueAt<Item>(reinterpret_cast<const std::uint8_t*>(items) +
                                                    std::size_t(at) * stride);
    items = packed;
    stride = sizeof(Item);
}

template <class Arguments>
Arguments& copyOf(const void*& arguments, Arena& arena) {
    Arguments* copy = arena.copyOf(static_cast<const Arguments*>(arguments));
    arguments = copy;
    return *copy;
}

// Each build's geometries in one array, and what `each` has for all of those in another.
template <class Item>
void flatten(const VkAccelerationStructureBuildGeometryInfoKHR*& builds, std::uint32_t count,
             const Item* const*& each, Arena& arena) {
    auto* next = static_cast<Item*>(arena.take(geometriesIn(builds, count) * sizeof(Item)));
    const Item* const* given = std::exchange(each, reinterpret_cast<const Item* const*>(next));
    builds = arena.copyOf(builds, count);
    for (auto& build : listOf(changeable(builds), count)) {
        next = std::copy_n(*given++, build.geometryCount, next);
        if (build.pGeometries != nullptr)
            continue;
        auto* all = static_cast<VkAccelerationStructureGeometryKHR*>(
            arena.take(build.geometryCount * sizeof *build.pGeometries));
        for (std::uint32_t at = 0; at < build.geometryCount; ++at)
            all[at] = *build.ppGeometries[at];
        build.pGeometries = all;
    }
}

std::size_t sizeOfLink(VkStructureType tag) {
    if (tag == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
        return sizeof(VkLayerDeviceCreateInfo);
    const Type* type = chainType.chained(tag);
    return type != nullptr ? type->size : 0;
}

} // namespace

const void* withoutIgnoredPointers(const Device& device, const Command& command,
                                   const void* arguments, Arena& arena) {
    if (command.base == args::CreateGraphicsPipelines::entry) {
        auto& call = copyOf<args::CreateGraphicsPipelines>(arguments, arena);
        call.pCreateInfos = arena.copyOf(call.pCreateInfos, call.createInfoCount);
        for (auto& info : listOf(changeable(call.pCreateInfos), call.createInfoCount))
            PipelineCleaner(device, info, arena).clean();
    } else if (command.base == args::BeginCommandBuffer::entry) {
        auto& call = copyOf<args::BeginCommandBuffer>(arguments, arena);
        const auto buffer =
            device.find<CommandBuffer>(VK_OBJECT_TYPE_COMMAND_BUFFER, call.commandBuffer);
        if (!buffer || !buffer->secondary)
            changeable(call.pBeginInfo = arena.copyOf(call.pBeginInfo))->pInheritanceInfo = nullptr;
    } else if (command.base == args::CmdBuildAccelerationStructuresKHR::entry) {
        auto& call = copyOf<args::CmdBuildAccelerationStructuresKHR>(arguments, arena);
        flatten(call.pInfos, call.infoCount, call.ppBuildRangeInfos, arena);
    } else if (command.base == args::CmdBuildAccelerationStructuresIndirectKHR::entry) {
        auto& call = copyOf<args::CmdBuildAccelerationStructuresIndirectKHR>(arguments, arena);
        flatten(call.pInfos, call.infoCount, call.ppMaxPrimitiveCounts, arena);
    } else if (command.base == args::CmdDrawMultiEXT::entry) {
        auto& call = copyOf<args::CmdDrawMultiEXT>(arguments, arena);
        pack(call.pVertexInfo, call.drawCount, call.stride, arena);
    } else if (command.base == args::CmdDrawMultiIndexedEXT::entry) {
        auto& call = copyOf<args::CmdDrawMultiIndexedEXT>(arguments, arena);
        // With one offset for all, each needs only its first two numbers.
        if (call.pVertexOffset != nullptr) {
            const auto* pairs = reinterpret_cast<const VkMultiDrawInfoEXT*>(call.pIndexInfo);
            pack(pairs, call.drawCount, call.stride, arena);
            auto* all = static_cast<VkMultiDrawIndexedInfoEXT*>(
                arena.take(call.drawCount * sizeof(VkMultiDrawIndexedInfoEXT)));
            for (std::uint32_t at = 0; at < call.drawCount; ++at)
                all[at] = {pairs[at].firstVertex, pairs[at].vertexCount};
            call.pIndexInfo = all;
            call.stride = sizeof *all;
        } else {
            pack(call.pIndexInfo, call.drawCount, call.stride, arena);
        }
    }
    return arguments;
}

void* ownLink(const void*& chain, VkStructureType tag, Arena& arena) {
    const void* first = nullptr;
    const void** last = &first;
    for (const auto* link = static_cast<const VkBaseInStructure*>(chain);
         link != nullptr && sizeOfLink(link->sType) != 0; link = link->pNext) {
        auto* copy = reinterpret_cast<VkBaseInStructure*>(
            arena.copyOf(reinterpret_cast<const std::uint8_t*>(link), sizeOfLink(link->sType)));
        *std::exchange(last, reinterpret_cast<const void**>(&copy->pNext)) = copy;
        if (link->sType == tag) {
            chain = first;
            return copy;
        }
    }
    return nullptr;
}

} // namespace stillframe::vk
