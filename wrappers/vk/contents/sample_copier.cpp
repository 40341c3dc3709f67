#include "wrappers/vk/contents/sample_copier.h"

namespace stillframe::vk {
namespace {

#include <vk_shaders.inc>

using Code = std::span<const std::uint32_t>;
constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;

struct Step {
    std::uint32_t sample;
    std::uint32_t bits;
};

base::Encoding encodingOf(VkFormat format) {
    ImageForm form;
    form.format = format;
    const base::Format texels = form.level(VK_IMAGE_ASPECT_COLOR_BIT, 0).format;
    return texels.channels.empty() ? base::Encoding::Float : texels.channels[0].encoding;
}

std::array<Code, 2> shadersFor(VkFormat format, std::uint32_t aspect) {
    if (aspect == VK_IMAGE_ASPECT_DEPTH_BIT)
        return {outOfDepth, intoDepth};
    if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT)
        return {outOfStencil, intoStencil};
    switch (encodingOf(format)) {
    case base::Encoding::Uint:
        return {outOfUint, intoUint};
    case base::Encoding::Sint:
        return {outOfSint, intoSint};
    default:
        return {outOfFloat, intoFloat};
    }
}

} // namespace

std::string whySamplesAreUnreadable(const VkImageCreateInfo& info,
                                    const VkPhysicalDeviceLimits& limits) {
    VkSampleCountFlags counts = 2 * VK_SAMPLE_COUNT_32_BIT - 1; // the shader's mask has 32 bits
    for (const VkImageAspectFlagBits aspect : aspectsOf(info.format)) {
        const base::Encoding encoding = encodingOf(info.format);
        if (aspect == VK_IMAGE_ASPECT_DEPTH_BIT)
            counts &= limits.sampledImageDepthSampleCounts;
        else if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT)
            counts &= limits.sampledImageStencilSampleCounts;
        else if (encoding == base::Encoding::Uint || encoding == base::Encoding::Sint)
            counts &= limits.sampledImageIntegerSampleCounts;
        else
            counts &= limits.sampledImageColorSampleCounts;
    }
    return (counts & info.samples) != 0 ? "" : "this GPU's shaders cannot read its samples";
}

SampleCopier::SampleCopier(const DeviceAccess& device, VkCommandBuffer commands,
                           const ImageForm& form)
    : m_device(device), m_form(form) {
    const VkImageUsageFlags usage =
        VK_IMAGE_USAGE_SAMPLED_BIT | (aspectMaskOf(form.format) == VK_IMAGE_ASPECT_COLOR_BIT
                                          ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                          : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    const VkExtent2D size{form.size.width, form.size.height};
    m_images = {m_own.image(commands, form.format, size, 1, usage),
                m_own.image(commands, form.format, size, form.samples, usage)};
    const VkDescriptorSetLayoutBinding source{0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1,
                                              VK_SHADER_STAGE_FRAGMENT_BIT};
    m_setLayout =
        m_own.make(m_call.CreateDescriptorSetLayout, m_call.DestroyDescriptorSetLayout,
                   {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &source});
    const VkPushConstantRange step{VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof(Step)};
    m_layout = m_own.make(
        m_call.CreatePipelineLayout, m_call.DestroyPipelineLayout,
        {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &m_setLayout, 1, &step});
    const VkDescriptorPoolSize all{source.descriptorType, 4};
    m_pool = m_own.make(m_call.CreateDescriptorPool, m_call.DestroyDescriptorPool,
                        {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 4, 1, &all});
}

bool SampleCopier::suits(const ImageForm& form) const {
    const auto partsOf = [](const ImageForm& one) {
        return std::tuple(one.format, one.size.width, one.size.height, one.samples);
    };
    return partsOf(form) == partsOf(m_form);
}

VkPipeline SampleCopier::makePipeline(VkRenderPass pass, std::uint32_t aspect, bool into) {
    const auto stageOf = [&](VkShaderStageFlagBits stage, Code code) {
        return VkPipelineShaderStageCreateInfo{
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            nullptr,
            0,
            stage,
            m_own.make(m_call.CreateShaderModule, m_call.DestroyShaderModule,
                       {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(),
                        code.data()}),
            "main"};
    };
    const std::array stages{
        stageOf(VK_SHADER_STAGE_VERTEX_BIT, cover),
        stageOf(VK_SHADER_STAGE_FRAGMENT_BIT, shadersFor(m_form.format, aspect)[into ? 1 : 0])};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo triangles{
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport all{0, 0, float(m_form.size.width), float(m_form.size.height), 0, 1};
    const VkPipelineViewportStateCreateInfo viewport{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &all, 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr, 0,
        VkSampleCountFlagBits(into ? m_form.samples : 1)};
    const VkStencilOpState replace{.passOp = VK_STENCIL_OP_REPLACE,
                                   .compareOp = VK_COMPARE_OP_ALWAYS};
    const VkBool32 isDepth = aspect == VK_IMAGE_ASPECT_DEPTH_BIT;
    const VkPipelineDepthStencilStateCreateInfo depth{
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        nullptr,
        0,
        isDepth,
        isDepth,
        VK_COMPARE_OP_ALWAYS,
        VK_FALSE,
        aspect == VK_IMAGE_ASPECT_STENCIL_BIT,
        replace,
        replace};
    const VkPipelineColorBlendAttachmentState plain{.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blending{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = aspect == VK_IMAGE_ASPECT_COLOR_BIT,
        .pAttachments = &plain};
    const std::array states{VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_STENCIL_WRITE_MASK,
                            VK_DYNAMIC_STATE_STENCIL_REFERENCE};
    const VkPipelineDynamicStateCreateInfo dynamic{
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, states.size(),
        states.data()};
    const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            nullptr,
                                            0,
                                            stages.size(),
                                            stages.data(),
                                            &input,
                                            &triangles,
                                            nullptr,
                                            &viewport,
                                            &raster,
                                            &samples,
                                            &depth,
                                            &blending,
                                            &dynamic,
                                            m_layout,
                                            pass};
    VkPipeline pipeline{};
    check(m_call.CreateGraphicsPipelines(m_device.handle, {}, 1, &info, nullptr, &pipeline),
          "making the pipeline that copies samples");
    return m_own.keep(pipeline, m_call.DestroyPipeline);
}

SampleCopier::Way SampleCopier::makeWay(std::uint32_t aspect, bool into) {
    const bool isColor = aspect == VK_IMAGE_ASPECT_COLOR_BIT;
    const VkAttachmentDescription target{0,
                                         m_form.format,
                                         VkSampleCountFlagBits(into ? m_form.samples : 1),
                                         VK_ATTACHMENT_LOAD_OP_LOAD,
                                         VK_ATTACHMENT_STORE_OP_STORE,
                                         VK_ATTACHMENT_LOAD_OP_LOAD,
                                         VK_ATTACHMENT_STORE_OP_STORE,
                                         general,
                                         general};
    const VkAttachmentReference only{0, general};
    const VkSubpassDescription subpass{.colorAttachmentCount = isColor,
                                       .pColorAttachments = &only,
                                       .pDepthStencilAttachment = isColor ? nullptr : &only};
    Way way{m_own.make(
        m_call.CreateRenderPass, m_call.DestroyRenderPass,
        {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &target, 1, &subpass})};
    VkImageView drawn =
        m_own.view(m_images[into ? 1 : 0], m_form.format, aspectMaskOf(m_form.format));
    way.framebuffer = m_own.make(m_call.CreateFramebuffer, m_call.DestroyFramebuffer,
                                 {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, way.pass,
                                  1, &drawn, m_form.size.width, m_form.size.height, 1});
    const VkDescriptorSetAllocateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                          m_pool, 1, &m_setLayout};
    check(m_call.AllocateDescriptorSets(m_device.handle, &set, &way.source),
          "vkAllocateDescriptorSets");
    const VkDescriptorImageInfo read{
        {}, m_own.view(m_images[into ? 0 : 1], m_form.format, aspect), general};
    const VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, way.source, 0, 0, 1,
        VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,       &read};
    m_call.UpdateDescriptorSets(m_device.handle, 1, &write, 0, nullptr);
    way.pipeline = makePipeline(way.pass, aspect, into);
    return way;
}

void SampleCopier::barrier(VkCommandBuffer commands) const {
    const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                              VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    m_call.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                              VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &all, 0, nullptr, 0,
                              nullptr);
}

// All its aspects, since some drivers cannot copy one alone.
void SampleCopier::copy(VkCommandBuffer commands, VkImage image, const Piece& piece,
                        bool back) const {
    const VkImageSubresourceLayers theirs{aspectMaskOf(m_form.format), 0, piece.layer, 1};
    const VkImageSubresourceLayers ours{theirs.aspectMask, 0, 0, 1};
    const VkOffset3D start{0, std::int32_t(piece.row), 0};
    const VkImageCopy rows{back ? ours : theirs,
                           start,
                           back ? theirs : ours,
                           start,
                           {m_form.size.width, piece.rows, 1}};
    barrier(commands);
    m_call.CmdCopyImage(commands, back ? m_images[1] : image, general, back ? image : m_images[1],
                        general, 1, &rows);
    barrier(commands);
}

void SampleCopier::draw(VkCommandBuffer commands, const Piece& piece, bool into) {
    const std::pair key(piece.aspect, into);
    if (!m_ways.contains(key))
        m_ways[key] = makeWay(piece.aspect, into);
    const Way& way = m_ways[key];
    const VkRect2D rows{{0, std::int32_t(piece.row)}, {m_form.size.width, piece.rows}};
    const VkRenderPassBeginInfo begin{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, way.pass,
                                      way.framebuffer, rows};
    m_call.CmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    m_call.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, way.pipeline);
    m_call.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, m_layout, 0, 1,
                                 &way.source, 0, nullptr);
    m_call.CmdSetScissor(commands, 0, 1, &rows);
    // A shader cannot write the stencil. So it is cleared, and then each bit is set where it was.
    const std::uint32_t lastBit = piece.aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? 0x80 : 0;
    for (Step step{piece.slice, 0}; step.bits <= lastBit; step.bits = std::max(2 * step.bits, 1U)) {
        m_call.CmdSetStencilWriteMask(commands, VK_STENCIL_FACE_FRONT_AND_BACK,
                                      step.bits != 0 ? step.bits : 0xFF);
        m_call.CmdSetStencilReference(commands, VK_STENCIL_FACE_FRONT_AND_BACK, step.bits);
        m_call.CmdPushConstants(commands, m_layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof step,
                                &step);
        m_call.CmdDraw(commands, 3, 1, 0, 0);
    }
    m_call.CmdEndRenderPass(commands);
}

void SampleCopier::takeOut(VkCommandBuffer commands, VkImage image, const Piece& piece) {
    copy(commands, image, piece, false);
    draw(commands, piece, false);
    barrier(commands);
}

void SampleCopier::putIn(VkCommandBuffer commands, VkImage image, const Piece& piece) {
    copy(commands, image, piece, false);
    draw(commands, piece, true);
    copy(commands, image, piece, true);
}

} // namespace stillframe::vk
