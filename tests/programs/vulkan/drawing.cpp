#include "tests/programs/vulkan/drawing.h"

namespace stillframe::programs::vulkan {
namespace {

#include <vulkan_shaders.inc>

// For what the driver must not read.
template <class T>
const T* garbage() {
    return reinterpret_cast<const T*>(16);
}

VkPipeline make(const VkGraphicsPipelineCreateInfo& info) {
    static VkPipelineCache cache = [] {
        const VkPipelineCacheCreateInfo empty{VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
        VkPipelineCache made{};
        CHECK(vkCreatePipelineCache(device, &empty, nullptr, &made));
        return made;
    }();
    VkPipeline pipeline{};
    CHECK(vkCreateGraphicsPipelines(device, cache, 1, &info, nullptr, &pipeline));
    return pipeline;
}

VkPipeline link(const VkGraphicsPipelineCreateInfo& whole) {
    std::array<VkPipeline, 4> parts{};
    for (std::uint32_t at = 0; at < parts.size(); ++at) {
        const VkGraphicsPipelineLibraryCreateInfoEXT which{
            VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
            const_cast<void*>(whole.pNext), 1U << at};
        VkGraphicsPipelineCreateInfo info = whole;
        info.pNext = &which;
        info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
        info.stageCount = at == 1 || at == 2 ? 1 : 0;
        info.pStages += at == 2 ? 1 : 0;
        parts[at] = make(info);
    }
    const VkPipelineLibraryCreateInfoKHR all{VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                             nullptr, 4, parts.data()};
    return make({.sType = whole.sType,
                 .pNext = &all,
                 .layout = whole.layout,
                 .renderPass = whole.renderPass});
}

void update(const VkWriteDescriptorSet& write) {
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

} // namespace

const Code quadVert = quad_vert, meshVert = mesh_vert, colorFrag = color_frag,
           texturedFrag = textured_frag, inputFrag = input_frag, viewsFrag = views_frag,
           addressFrag = address_frag, bindlessFrag = bindless_frag, stepComp = step_comp,
           quadsTask = quads_task, quadsMesh = quads_mesh, raysRgen = rays_rgen,
           raysRmiss = rays_rmiss, raysRchit = rays_rchit;

Image target;

Scene::Scene(const char* name, SetUp made, std::vector<const char*> needed)
    : setUp(made), extensions(std::move(needed)) {
    scenes()[name] = this;
}

Scene::Scene(const char* name, SetUp made, Still) : Scene(name, made) {
    isListed = false;
}

std::map<std::string, const Scene*>& scenes() {
    static std::map<std::string, const Scene*> all;
    return all;
}

VkDescriptorSetLayout newSetLayout(const std::vector<VkDescriptorType>& types,
                                   VkDescriptorSetLayoutCreateFlags flags) {
    // lavapipe crashes on a descriptor buffer that is for all stages.
    const bool inBuffer = (flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT) != 0;
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    bindings.reserve(types.size());
    for (const VkDescriptorType type : types)
        bindings.push_back({std::uint32_t(bindings.size()), type, 1,
                            type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT || inBuffer
                                ? VK_SHADER_STAGE_FRAGMENT_BIT
                                : VK_SHADER_STAGE_ALL});
    const VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               nullptr, flags, std::uint32_t(bindings.size()),
                                               bindings.data()};
    VkDescriptorSetLayout layout{};
    CHECK(vkCreateDescriptorSetLayout(device, &info, nullptr, &layout));
    return layout;
}

VkDescriptorSetLayout texturedSetLayout(VkDescriptorSetLayoutCreateFlags flags) {
    return newSetLayout(
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}, flags);
}

VkDescriptorSet newSet(VkDescriptorSetLayout layout, const void* chain, VkDescriptorType other) {
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1000},
                                          {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 2},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1},
                                          {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, 1},
                                          {other, 1}};
    const VkDescriptorPoolCreateInfo pool{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          nullptr,
                                          VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
                                          1,
                                          std::size(sizes),
                                          sizes};
    VkDescriptorSetAllocateInfo info{
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, chain, {}, 1, &layout};
    CHECK(vkCreateDescriptorPool(device, &pool, nullptr, &info.descriptorPool));
    VkDescriptorSet set{};
    CHECK(vkAllocateDescriptorSets(device, &info, &set));
    return set;
}

void writeImage(VkDescriptorSet set, VkImageView view, VkImageLayout layout, VkDescriptorType type,
                std::uint32_t element) {
    static VkSampler sampler = newSampler();
    const VkDescriptorImageInfo image{sampler, view, layout};
    update({VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 0, element, 1, type, &image,
            garbage<VkDescriptorBufferInfo>(), garbage<VkBufferView>()});
}

void writeBuffer(VkDescriptorSet set, VkBuffer buffer, VkDescriptorType type) {
    const VkDescriptorBufferInfo all{buffer, 0, VK_WHOLE_SIZE};
    update({VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 1, 0, 1, type,
            garbage<VkDescriptorImageInfo>(), &all, garbage<VkBufferView>()});
}

VkPipelineLayout newPipelineLayout(VkDescriptorSetLayout set) {
    const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, sizeof(Quad)};
    const VkPipelineLayoutCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          nullptr,
                                          0,
                                          set != VK_NULL_HANDLE ? 1U : 0U,
                                          &set,
                                          1,
                                          &range};
    VkPipelineLayout layout{};
    CHECK(vkCreatePipelineLayout(device, &info, nullptr, &layout));
    return layout;
}

VkPipelineShaderStageCreateInfo newStage(VkShaderStageFlagBits stage, Code code) {
    const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                        code.size_bytes(), code.data()};
    VkShaderModule module{};
    CHECK(vkCreateShaderModule(device, &info, nullptr, &module));
    return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, module, "main"};
}

Pass::Pass(const PassOptions& options) : made(options) {
    const bool resolves = options.samples != VK_SAMPLE_COUNT_1_BIT && !options.depth;
    const VkAttachmentDescription color{
        0,
        colorFormat,
        VK_SAMPLE_COUNT_1_BIT,
        options.loads ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
        VK_ATTACHMENT_STORE_OP_STORE,
        VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        VK_ATTACHMENT_STORE_OP_DONT_CARE,
        options.loads ? options.finalLayout : VK_IMAGE_LAYOUT_UNDEFINED,
        options.finalLayout};
    std::array attachments{color, color};
    attachments[0].samples = options.samples;
    if (options.forgets)
        attachments[0].loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    if (resolves || options.input)
        attachments[0].finalLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    if (resolves && options.loads)
        attachments[0].initialLayout = attachments[0].finalLayout;
    if (options.input)
        attachments[0].storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE;
    if (options.depth)
        attachments[1] = {0,
                          depthFormat,
                          options.samples,
                          color.loadOp,
                          VK_ATTACHMENT_STORE_OP_STORE,
                          color.loadOp,
                          VK_ATTACHMENT_STORE_OP_STORE,
                          options.loads ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                                        : VK_IMAGE_LAYOUT_UNDEFINED,
                          VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference first{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference second{1,
                                       options.depth ? attachments[1].finalLayout : first.layout};
    const VkAttachmentReference read{0, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkSubpassDescription subpasses[] = {
        {0, VK_PIPELINE_BIND_POINT_GRAPHICS, 0, nullptr, 1, &first, resolves ? &second : nullptr,
         options.depth ? &second : nullptr},
        {0, VK_PIPELINE_BIND_POINT_GRAPHICS, 1, &read, 1, &second}};
    const VkSubpassDependency between{
        0,
        1,
        VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        VK_ACCESS_INPUT_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    const VkRenderPassMultiviewCreateInfo views{VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
                                                nullptr, 1, &options.viewMask};
    const auto count = std::uint32_t(options.views.size());
    const VkRenderPassCreateInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      options.viewMask != 0 ? &views : nullptr,
                                      0,
                                      count,
                                      attachments.data(),
                                      options.input ? 2U : 1U,
                                      subpasses,
                                      options.input ? 1U : 0U,
                                      &between};
    CHECK(vkCreateRenderPass(device, &info, nullptr, &handle));
    const VkFramebufferCreateInfo images{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                         nullptr,
                                         0,
                                         handle,
                                         count,
                                         options.views.data(),
                                         side,
                                         side,
                                         1};
    CHECK(vkCreateFramebuffer(device, &images, nullptr, &framebuffer));
}

void Pass::begin(VkCommandBuffer commands, Color background, VkSubpassContents contents) const {
    const VkClearValue clears[] = {
        {.color = {{background[0], background[1], background[2], background[3]}}},
        {.color = {{1, 0, 0, 1}}}};
    const VkRenderPassBeginInfo info{
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, handle, framebuffer, wholeArea,
        made.loads || made.forgets ? 0U : 2U,     clears};
    vkCmdBeginRenderPass(commands, &info, contents);
}

Pipeline::Pipeline(const Pass* pass, Code fragment, VkDescriptorSetLayout set,
                   const PipelineOptions& options)
    : layout(newPipelineLayout(set)) {
    const bool meshes = options.vertex.data() == quadsMesh.data();
    std::vector stages{newStage(meshes ? VK_SHADER_STAGE_MESH_BIT_EXT : VK_SHADER_STAGE_VERTEX_BIT,
                                options.vertex),
                       newStage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    if (meshes)
        stages.push_back(newStage(VK_SHADER_STAGE_TASK_BIT_EXT, quadsTask));
    stages.insert(stages.end(), options.moreStages.begin(), options.moreStages.end());
    const std::uint32_t attributes = options.vertex.data() == meshVert.data() ? 1 : 0;
    const VkVertexInputBindingDescription binding{0, 8};
    const VkVertexInputAttributeDescription attribute{0, 0, VK_FORMAT_R32G32_SFLOAT};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        nullptr,
        0,
        attributes,
        &binding,
        attributes,
        &attribute};
    const VkPipelineInputAssemblyStateCreateInfo strips{
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    const VkPipelineViewportStateCreateInfo viewport{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        nullptr,
        0,
        1,
        garbage<VkViewport>(),
        1,
        garbage<VkRect2D>()};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr, 0,
        pass != nullptr ? pass->made.samples : VK_SAMPLE_COUNT_1_BIT};
    const VkStencilOpState counting{.passOp = VK_STENCIL_OP_INCREMENT_AND_WRAP,
                                    .compareOp = VK_COMPARE_OP_ALWAYS,
                                    .writeMask = 0xFF};
    const VkPipelineDepthStencilStateCreateInfo depth{
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        nullptr,
        0,
        VK_TRUE,
        VK_TRUE,
        VK_COMPARE_OP_LESS,
        VK_FALSE,
        VK_TRUE,
        counting,
        counting};
    const VkPipelineColorBlendAttachmentState over{VK_TRUE,
                                                   VK_BLEND_FACTOR_SRC_ALPHA,
                                                   VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                   VK_BLEND_OP_ADD,
                                                   VK_BLEND_FACTOR_ZERO,
                                                   VK_BLEND_FACTOR_ONE,
                                                   VK_BLEND_OP_ADD,
                                                   0xF};
    const VkPipelineColorBlendStateCreateInfo blending{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &over};
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                     VK_DYNAMIC_STATE_CULL_MODE};
    const VkPipelineDynamicStateCreateInfo dynamic{
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 3, states};
    const VkPipelineRenderingCreateInfo formats{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                nullptr, 0, 1, &colorFormat};
    VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                      pass != nullptr ? nullptr : &formats,
                                      options.flags,
                                      std::uint32_t(stages.size()),
                                      stages.data(),
                                      &input,
                                      &strips,
                                      nullptr,
                                      &viewport,
                                      &raster,
                                      &samples,
                                      &depth,
                                      &blending,
                                      &dynamic,
                                      layout,
                                      pass != nullptr ? pass->handle : VK_NULL_HANDLE,
                                      options.subpass};
    if (options.adjust)
        options.adjust(info);
    handle = options.inParts ? link(info) : make(info);
    for (const VkPipelineShaderStageCreateInfo& stage : stages)
        vkDestroyShaderModule(device, stage.module, nullptr);
}

void Pipeline::bind(VkCommandBuffer commands, VkDescriptorSet set) const {
    const VkViewport all{0, 0, side, side, 0, 1};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, handle);
    vkCmdSetViewport(commands, 0, 1, &all);
    vkCmdSetScissor(commands, 0, 1, &wholeArea);
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    if (set != VK_NULL_HANDLE)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0,
                                nullptr);
}

void Pipeline::push(VkCommandBuffer commands, const Quad& quad) const {
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof quad, &quad);
}

void Pipeline::draw(VkCommandBuffer commands, const Quad& quad) const {
    push(commands, quad);
    vkCmdDraw(commands, 4, 1, 0, 0);
}

Tinted::Tinted(VkBuffer tint, VkImageView view, VkImageLayout layout) {
    writeImage(set, view, layout);
    writeBuffer(set, tint);
}

void Tinted::draw(VkCommandBuffer commands) const {
    barrier(commands);
    pass.begin(commands, {0, 0, 0.25F, 1});
    pipeline.bind(commands, set);
    pipeline.draw(commands, {{8, 8, 96, 96}, {0.5F, 0.5F, 0.5F, 1}});
    vkCmdEndRenderPass(commands);
}

} // namespace stillframe::programs::vulkan
