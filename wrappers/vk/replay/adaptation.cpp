#include "wrappers/vk/replay/adaptation.h"

namespace stillframe::vk {
namespace {

// One command buffer holds what several of the program's did.
void joinRendering(VkRenderingInfo& info) {
    const bool suspends = (info.flags & VK_RENDERING_SUSPENDING_BIT) != 0;
    const bool resumes = (info.flags & VK_RENDERING_RESUMING_BIT) != 0;
    const auto adjust = [&](const VkRenderingAttachmentInfo* given) {
        if (given != nullptr && resumes)
            changeable(given)->loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
        if (given != nullptr && suspends)
            changeable(given)->resolveMode = VK_RESOLVE_MODE_NONE;
    };
    for (const auto& color : listOf(info.pColorAttachments, info.colorAttachmentCount))
        adjust(&color);
    adjust(info.pDepthAttachment);
    adjust(info.pStencilAttachment);
    info.flags &= ~(VK_RENDERING_SUSPENDING_BIT | VK_RENDERING_RESUMING_BIT |
                    VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
}

// A replay has no cache, and no pipeline that this one could derive from.
void adjustPipeline(auto* info) {
    if (info == nullptr)
        return;
    constexpr VkPipelineCreateFlags dropped =
        VK_PIPELINE_CREATE_DERIVATIVE_BIT |
        VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    changeable(info)->flags &= ~dropped;
    changeable(info)->basePipelineIndex = -1;
#ifdef VK_KHR_maintenance5
    if (const auto* wide = findInChain<VkPipelineCreateFlags2CreateInfoKHR>(
            info->pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR))
        changeable(wide)->flags &= ~VkFlags64(dropped);
#endif
}

// Until 2023 this had to be there, even where all of it is dynamic.
void fillBlending(VkPipelineColorBlendStateCreateInfo* blending, Arena& arena) {
    constexpr std::uint32_t mostTargets = 8;
    if (blending == nullptr || blending->pAttachments != nullptr)
        return;
    blending->attachmentCount = std::min(blending->attachmentCount, mostTargets);
    blending->pAttachments = static_cast<VkPipelineColorBlendAttachmentState*>(
        arena.take(blending->attachmentCount * sizeof(VkPipelineColorBlendAttachmentState)));
}

void adjustImage(VkImageCreateInfo& info) {
    info.flags &= ~(VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT |
                    VK_IMAGE_CREATE_SPARSE_ALIASED_BIT | VK_IMAGE_CREATE_DISJOINT_BIT |
                    VK_IMAGE_CREATE_PROTECTED_BIT);
    info.initialLayout = VK_IMAGE_LAYOUT_UNDEFINED;
    if (info.tiling != VK_IMAGE_TILING_LINEAR)
        info.tiling = VK_IMAGE_TILING_OPTIMAL;
}

template <class Arguments>
Arguments& changed(void* arguments) {
    return *static_cast<Arguments*>(arguments);
}

} // namespace

std::uint64_t adaptedValue(const Member& member, std::uint64_t value, bool resumed) {
    const Type* type = member.type;
    if (member.has(MemberMark::Family))
        return VK_QUEUE_FAMILY_IGNORED;
    if (type == &typeOf_VkImageLayout)
        return VK_IMAGE_LAYOUT_GENERAL;
    if (type == &typeOf_VkImageUsageFlags)
        return (value & ~std::uint64_t(VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT)) |
               VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    // A pass may be cut at any draw, and what is undefined should at least stay as it was.
    if (type == &typeOf_VkAttachmentLoadOp)
        return value == VK_ATTACHMENT_LOAD_OP_CLEAR && !resumed
                   ? value
                   : std::uint64_t(VK_ATTACHMENT_LOAD_OP_LOAD);
    if (type == &typeOf_VkAttachmentStoreOp)
        return VK_ATTACHMENT_STORE_OP_STORE;
    if (type == &typeOf_VkSharingMode)
        return VK_SHARING_MODE_EXCLUSIVE;
    return type == &typeOf_VkSubpassContents ? std::uint64_t(VK_SUBPASS_CONTENTS_INLINE) : value;
}

void adaptStructure([[maybe_unused]] const Type& type, [[maybe_unused]] void* structure) {
#ifdef VK_EXT_shader_object
    // Each is made by itself.
    if (type.tag == VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT)
        changed<VkShaderCreateInfoEXT>(structure).flags &= ~VK_SHADER_CREATE_LINK_STAGE_BIT_EXT;
#endif
}

void addUsage(VkBufferCreateInfo& info, VkBufferUsageFlags usage) {
    info.usage |= usage;
#ifdef VK_KHR_maintenance5
    if (const auto* wide = findInChain<VkBufferUsageFlags2CreateInfoKHR>(
            info.pNext, VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR))
        changeable(wide)->usage |= usage;
#endif
}

void adaptCall(const Command& command, void* arguments, Arena& arena) {
    switch (command.base) {
    case args::CreateImage::entry:
        return adjustImage(*changeable(changed<args::CreateImage>(arguments).pCreateInfo));
    case args::CreateBuffer::entry: {
        auto& info = *changeable(changed<args::CreateBuffer>(arguments).pCreateInfo);
        info.flags = 0;
        return addUsage(info, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    }
    case args::CreateGraphicsPipelines::entry: {
        const auto& call = changed<args::CreateGraphicsPipelines>(arguments);
        for (const auto& info : listOf(call.pCreateInfos, call.createInfoCount)) {
            adjustPipeline(&info);
            fillBlending(changeable(info.pColorBlendState), arena);
        }
        return;
    }
    case args::CreateComputePipelines::entry:
        return adjustPipeline(changed<args::CreateComputePipelines>(arguments).pCreateInfos);
    case args::CreateRayTracingPipelinesKHR::entry:
        return adjustPipeline(changed<args::CreateRayTracingPipelinesKHR>(arguments).pCreateInfos);
    case args::CmdBeginRendering::entry:
        return joinRendering(
            *changeable(changed<args::CmdBeginRendering>(arguments).pRenderingInfo));
    case args::CmdDrawMultiEXT::entry:
        changed<args::CmdDrawMultiEXT>(arguments).stride = sizeof(VkMultiDrawInfoEXT);
        return;
    case args::CmdDrawMultiIndexedEXT::entry:
        changed<args::CmdDrawMultiIndexedEXT>(arguments).stride = sizeof(VkMultiDrawIndexedInfoEXT);
        return;
    default:
        return;
    }
}

std::span<const std::uint32_t> shaderIn(const Type& type, const void* structure) {
    if (type.tag == VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO) {
        const auto& module = *static_cast<const VkShaderModuleCreateInfo*>(structure);
        return {module.pCode, module.codeSize / 4};
    }
#ifdef VK_EXT_shader_object
    if (const auto* shader = static_cast<const VkShaderCreateInfoEXT*>(structure);
        type.tag == VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT &&
        shader->codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT)
        return {static_cast<const std::uint32_t*>(shader->pCode), shader->codeSize / 4};
#endif
    return {};
}

bool followsAddresses(std::span<const std::uint32_t> shader) {
    constexpr std::uint32_t header = 5;
    constexpr std::uint32_t magic = 0x07230203;
    constexpr std::uint32_t capability = 2 << 16 | 17;
    constexpr std::uint32_t physicalAddresses = 5347;
    if (shader.size() < header || shader[0] != magic)
        throw protocol::WireError("a shader is not SPIR-V");
    for (std::size_t at = header; at + 1 < shader.size() && shader[at] == capability; at += 2)
        if (shader[at + 1] == physicalAddresses)
            return true;
    return false;
}

SetRoom::SetRoom(Key set, const Catalog& catalog) {
    const auto& defined = catalog.madeBy<args::SfDefineSet>(set);
    const VkDescriptorSetLayoutCreateInfo& layout =
        *catalog
             .madeBy<args::CreateDescriptorSetLayout>(
                 {VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, wordOf(defined.layout)})
             .pCreateInfo;
    const auto bindings = listOf(layout.pBindings, layout.bindingCount);
    const auto* own = findInChain<VkDescriptorSetLayoutBindingFlagsCreateInfo>(
        layout.pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    std::map<std::uint32_t, std::uint32_t> counts;
    for (std::uint32_t at = 0; at < bindings.size(); ++at) {
        const bool variable =
            own != nullptr && at < own->bindingCount &&
            (own->pBindingFlags[at] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT) != 0;
        const std::uint32_t count = counts[bindings[at].binding] =
            std::min(bindings[at].descriptorCount, variable ? defined.variableCount : UINT32_MAX);
        // A sampler that converts from YCbCr may take one for each plane.
        const std::uint32_t each = bindings[at].pImmutableSamplers != nullptr ? 3 : 1;
        if (count != 0)
            sizes.push_back({bindings[at].descriptorType, count * each});
        inlineBlocks +=
            bindings[at].descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? 1 : 0;
    }
    if (sizes.empty())
        sizes.push_back({VK_DESCRIPTOR_TYPE_SAMPLER, 1});
    if ((layout.flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT) != 0)
        flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT;
    for (const VkWriteDescriptorSet& write : listOf(defined.pWrites, defined.writeCount))
        if (std::uint64_t(write.dstArrayElement) + write.descriptorCount > counts[write.dstBinding])
            throw protocol::WireError("a descriptor does not fit its set");
}

} // namespace stillframe::vk
