#include "wrappers/vk/state/program.h"

#include "base/bytes.h"

namespace stillframe::vk {
namespace {

using protocol::WireError;

struct StageRow {
    VkShaderStageFlagBits bit;
    StageId id;
    spv::ExecutionModel model;
};

const StageRow& rowOf(VkShaderStageFlagBits stage) {
    static constexpr StageRow rows[] = {
        {VK_SHADER_STAGE_VERTEX_BIT, StageId::VS, spv::ExecutionModelVertex},
        {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, StageId::HS,
         spv::ExecutionModelTessellationControl},
        {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, StageId::DS,
         spv::ExecutionModelTessellationEvaluation},
        {VK_SHADER_STAGE_GEOMETRY_BIT, StageId::GS, spv::ExecutionModelGeometry},
        {VK_SHADER_STAGE_FRAGMENT_BIT, StageId::PS, spv::ExecutionModelFragment},
        {VK_SHADER_STAGE_COMPUTE_BIT, StageId::CS, spv::ExecutionModelGLCompute},
        {VK_SHADER_STAGE_TASK_BIT_EXT, StageId::AS, spv::ExecutionModelTaskEXT},
        {VK_SHADER_STAGE_MESH_BIT_EXT, StageId::MS, spv::ExecutionModelMeshEXT}};
    const StageRow* found = std::ranges::find(rows, stage, &StageRow::bit);
    if (found == std::end(rows))
        throw WireError("a pipeline has a stage that it cannot have");
    return *found;
}

std::uint64_t hashOf(const StageCode::Making& making, std::uint64_t hash) {
    for (const auto& [id, bytes] : making.constants)
        hash = base::hashOf(bytes, hash + id);
    return base::hashOf(making.entry, hash + (std::uint64_t(making.stage) << 32) +
                                          (making.subgroupSize << 8) + making.flags);
}

StageCode::Making makingOf(const auto& info) {
    StageCode::Making making{info.stage, info.pName != nullptr ? info.pName : ""};
    if (const VkSpecializationInfo* given = info.pSpecializationInfo) {
        const auto bytes = listOf(static_cast<const std::uint8_t*>(given->pData), given->dataSize);
        for (const VkSpecializationMapEntry& one :
             listOf(given->pMapEntries, given->mapEntryCount)) {
            if (one.offset > bytes.size() || one.size > bytes.size() - one.offset)
                throw WireError("a specialization constant lies outside its data");
            making.constants[one.constantID].assign(&bytes[0] + one.offset,
                                                    &bytes[0] + one.offset + one.size);
        }
    }
    if (const auto* size = findInChain<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
            info.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO))
        making.subgroupSize = size->requiredSubgroupSize;
    return making;
}

Stage stageOf(StageCode::Making making, const void* code, std::size_t bytes) {
    const auto words = listOf(static_cast<const std::uint32_t*>(code), bytes / 4);
    return std::make_shared<StageCode>(std::move(making), spirv::Words(words.begin(), words.end()));
}

} // namespace

StageCode::StageCode(Making how, spirv::Words code)
    : making(std::move(how)), words(std::move(code)),
      codeHash(base::hashOf(
          ByteView(reinterpret_cast<const std::uint8_t*>(words.data()), 4 * words.size()))),
      hash(hashOf(making, codeHash)) {}

const spirv::Module& StageCode::module() const {
    if (m_module)
        return *m_module;
    std::map<std::uint32_t, spirv::Words> constants;
    for (const auto& [id, bytes] : making.constants) {
        spirv::Words& own = constants[id] = spirv::Words((bytes.size() + 3) / 4);
        std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(own.data()));
    }
    return m_module.emplace(words, rowOf(making.stage).model, making.entry, constants);
}

const spirv::Interface& StageCode::uses() const {
    return m_uses ? *m_uses : m_uses.emplace(module());
}

const VkDescriptorSetLayoutCreateInfo& setLayoutOf(const Catalog& catalog,
                                                   VkDescriptorSetLayout layout) {
    return *catalog
                .madeBy<args::CreateDescriptorSetLayout>(
                    {VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, wordOf(layout)})
                .pCreateInfo;
}

const VkPipelineLayoutCreateInfo& pipelineLayoutOf(const Catalog& catalog,
                                                   VkPipelineLayout layout) {
    return *catalog
                .madeBy<args::CreatePipelineLayout>(
                    {VK_OBJECT_TYPE_PIPELINE_LAYOUT, wordOf(layout)})
                .pCreateInfo;
}

void Program::addStage(const Catalog& catalog, const VkPipelineShaderStageCreateInfo& info) {
    const auto* code = wordOf(info.module) != 0
                           ? catalog
                                 .madeBy<args::CreateShaderModule>(
                                     {VK_OBJECT_TYPE_SHADER_MODULE, wordOf(info.module)})
                                 .pCreateInfo
                           : findInChain<VkShaderModuleCreateInfo>(
                                 info.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    StageCode::Making making = makingOf(info);
    making.flags = info.flags;
    if (code != nullptr)
        stages[rowOf(info.stage).id] = stageOf(std::move(making), code->pCode, code->codeSize);
}

void Program::addCommon(const Catalog& catalog, const auto& info) {
    constexpr VkPipelineCreateFlags ofMaking =
        VK_PIPELINE_CREATE_DERIVATIVE_BIT |
        VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT |
        VK_PIPELINE_CREATE_LIBRARY_BIT_KHR | VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT |
        VK_PIPELINE_CREATE_RETAIN_LINK_TIME_OPTIMIZATION_INFO_BIT_EXT;
    VkPipelineCreateFlags own = info.flags;
    for (const auto* link = static_cast<const VkBaseInStructure*>(info.pNext); link != nullptr;
         link = link->pNext) {
#ifdef VK_KHR_maintenance5
        if (link->sType == VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR) {
            own =
                VkFlags(reinterpret_cast<const VkPipelineCreateFlags2CreateInfoKHR*>(link)->flags);
            continue;
        }
#endif
        if ((chainType.chained(link->sType)->marks & TypeMark::Dropped) == 0)
            chained.try_emplace(link->sType, link);
    }
    for (const VkStructureType tag : {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                      VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
                                      VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO})
        chained.erase(tag);
    flags |= own & ~ofMaking;
    if (layout == 0 && wordOf(info.layout) != 0) {
        layout = wordOf(info.layout);
        const VkPipelineLayoutCreateInfo& made = pipelineLayoutOf(catalog, info.layout);
        setLayouts = listOf(made.pSetLayouts, made.setLayoutCount);
        pushRanges = listOf(made.pPushConstantRanges, made.pushConstantRangeCount);
    }
}

void Program::addPart(const Catalog& catalog, Key pipeline, int depth) {
    if (depth > 4)
        throw WireError("a pipeline is made from itself");
    const auto infos = catalog.madeBy<args::CreateGraphicsPipelines>(pipeline);
    if (infos.createInfoCount != 1)
        throw WireError(pipeline.name() + " is made by a call that makes no such thing");
    const VkGraphicsPipelineCreateInfo& info = *infos.pCreateInfos;
    const auto* libraries = findInChain<VkPipelineLibraryCreateInfoKHR>(
        info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    const auto* which = findInChain<VkGraphicsPipelineLibraryCreateInfoEXT>(
        info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    const auto parts = libraries != nullptr ? listOf(libraries->pLibraries, libraries->libraryCount)
                                            : std::span<const VkPipeline>();
    const VkFlags usual = parts.empty() && !isLibrary(info) ? 0xF : 0;
    addCommon(catalog, info);
    fixed.take(info, which != nullptr ? which->flags : usual);
    for (const VkPipelineShaderStageCreateInfo& stage : listOf(info.pStages, info.stageCount))
        addStage(catalog, stage);
    if (const VkPipelineDynamicStateCreateInfo* states = info.pDynamicState)
        for (const VkDynamicState one : listOf(states->pDynamicStates, states->dynamicStateCount))
            dynamic.insert(one);
    for (VkPipeline part : parts.first(std::min<std::size_t>(parts.size(), 4)))
        addPart(catalog, {VK_OBJECT_TYPE_PIPELINE, wordOf(part)}, depth + 1);
}

Program::Program(const Catalog& catalog, Key pipeline) : key(pipeline) {
    const Definition& definition = catalog[pipeline];
    if (definition.call.empty() || !definition.whyMissing.empty())
        return;
    const StoredCall call = ownCall(definition.call);
    if (call.is(args::CreateGraphicsPipelines::entry))
        addPart(catalog, pipeline, 0);
    if (!call.is(args::CreateComputePipelines::entry))
        return;
    const auto& made = catalog.madeBy<args::CreateComputePipelines>(pipeline);
    for (const VkComputePipelineCreateInfo& info :
         listOf(made.pCreateInfos, made.createInfoCount)) {
        addCommon(catalog, info);
        addStage(catalog, info.stage);
    }
}

Program::Program([[maybe_unused]] const Catalog& catalog,
                 [[maybe_unused]] const std::set<std::uint64_t>& shaderObjects)
    : isPipeline(false) {
#ifdef VK_EXT_shader_object
    for (const std::uint64_t number : shaderObjects) {
        key = {VK_OBJECT_TYPE_SHADER_EXT, number};
        const auto& made = catalog.madeBy<args::CreateShadersEXT>(key);
        for (const VkShaderCreateInfoEXT& info : listOf(made.pCreateInfos, made.createInfoCount)) {
            if (info.codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT)
                stages[rowOf(info.stage).id] = stageOf(makingOf(info), info.pCode, info.codeSize);
            setLayouts = listOf(info.pSetLayouts, info.setLayoutCount);
            pushRanges = listOf(info.pPushConstantRanges, info.pushConstantRangeCount);
        }
    }
    for (VkDescriptorSetLayout one : setLayouts)
        if ((setLayoutOf(catalog, one).flags &
             VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT) != 0)
            flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
#endif
}

} // namespace stillframe::vk
