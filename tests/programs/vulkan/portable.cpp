// The scenes of harness/portable_scenes.h, in Vulkan.
#include "tests/programs/harness/portable_scenes.h"
#include "tests/programs/vulkan/drawing.h"

#include <cstring>
#include <portable_frag.inc>
#include <portable_vert.inc>

namespace stillframe::programs::vulkan {
namespace {

using portable::Step;

template <class T>
VkBuffer bufferOf(const std::vector<T>& values, VkBufferUsageFlags usage) {
    const Buffer made = newBuffer(values.size() * sizeof(T), usage);
    std::memcpy(made.mapped, values.data(), values.size() * sizeof(T));
    return made.handle;
}

Pipeline pipelineOf(const Pass& pass, VkDescriptorSetLayout set, const Step& step) {
    const VkVertexInputBindingDescription bindings[] = {{0, 0},
                                                        {1, 0, VK_VERTEX_INPUT_RATE_INSTANCE}};
    const VkVertexInputAttributeDescription attributes[] = {{0, 0, VK_FORMAT_R32G32B32_SFLOAT},
                                                            {1, 0, VK_FORMAT_R8G8B8A8_UNORM, 12},
                                                            {2, 1, VK_FORMAT_R32_SFLOAT}};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        nullptr,
        0,
        2,
        bindings,
        3,
        attributes};
    const VkPipelineColorBlendAttachmentState adding{
        step.adds,           VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE, VK_BLEND_OP_ADD,
        VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE, VK_BLEND_OP_ADD,     step.masked ? 0U : 0xFU};
    const VkPipelineColorBlendStateCreateInfo blending{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &adding};
    const VkStencilOpState equal{
        .compareOp = VK_COMPARE_OP_EQUAL, .compareMask = 0xFF, .reference = 1};
    const VkPipelineDepthStencilStateCreateInfo tests{
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        nullptr,
        0,
        VK_TRUE,
        !step.masked,
        VK_COMPARE_OP_LESS,
        VK_FALSE,
        step.stencilled,
        equal,
        equal};
    const VkDynamicState states[] = {
        VK_DYNAMIC_STATE_VIEWPORT,           VK_DYNAMIC_STATE_SCISSOR,
        VK_DYNAMIC_STATE_CULL_MODE,          VK_DYNAMIC_STATE_FRONT_FACE,
        VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE};
    const VkPipelineDynamicStateCreateInfo dynamic{
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, std::size(states),
        states};
    return {&pass,
            portable_frag,
            set,
            {.vertex = portable_vert, .adjust = [&](VkGraphicsPipelineCreateInfo& info) {
                 info.pVertexInputState = &input;
                 info.pColorBlendState = &blending;
                 info.pDepthStencilState = &tests;
                 info.pDynamicState = &dynamic;
             }}};
}

Commands commandsOf(const Pass& pass, const Step& step) {
    if (step.kind != Step::Draw)
        return [clearsColor = step.kind == Step::ClearColor](VkCommandBuffer commands) {
            const VkClearAttachment color{VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = {{0, 0, 0, 1}}}};
            const VkClearAttachment depth{VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT,
                                          0,
                                          {.depthStencil = {1, 0}}};
            const VkClearRect all{wholeArea, 0, 1};
            vkCmdClearAttachments(commands, 1, clearsColor ? &color : &depth, 1, &all);
        };
    static VkDescriptorSetLayout layout = texturedSetLayout();
    VkDescriptorSet set = newSet(layout);
    writeImage(set, noiseImage(1).view); // lavapipe reads what no shader does
    writeBuffer(set, bufferOf(std::vector{step.tint}, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT));
    const std::array arrays{bufferOf(step.vertices(), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT),
                            bufferOf(step.lifts, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)};
    return [=, pipeline = pipelineOf(pass, layout, step),
            indices = bufferOf(step.indices(), VK_BUFFER_USAGE_INDEX_BUFFER_BIT)](
               VkCommandBuffer commands) {
        const VkViewport upwards{0, side, side, -float(side), 0, 1};
        const VkRect2D scissor = step.scissored ? VkRect2D{{16, 16}, {8, 8}} : wholeArea;
        const VkDeviceSize offsets[] = {0, 0};
        const VkDeviceSize strides[] = {step.stride, 4};
        pipeline.bind(commands, set);
        vkCmdSetViewport(commands, 0, 1, &upwards);
        vkCmdSetScissor(commands, 0, 1, &scissor);
        vkCmdSetCullMode(commands, VK_CULL_MODE_BACK_BIT);
        vkCmdSetFrontFace(commands, VK_FRONT_FACE_CLOCKWISE);
        vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
        vkCmdBindVertexBuffers2(commands, 0, 2, arrays.data(), offsets, nullptr, strides);
        vkCmdBindIndexBuffer(commands, indices, 0, VK_INDEX_TYPE_UINT16);
        vkCmdDrawIndexed(commands, step.quads.size() * 6, step.lifts.size(), 0, 0, 0);
    };
}

const Scene portableScene(
    "portable",
    [](const Arguments& arguments) -> Frame {
        const Image depth = newImage(VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, {depthFormat});
        runNow([&](VkCommandBuffer commands) {
            changeLayout(commands, target.handle, VK_IMAGE_LAYOUT_UNDEFINED,
                         VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
            changeLayout(commands, depth.handle, VK_IMAGE_LAYOUT_UNDEFINED,
                         VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                         VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT);
        });
        const Pass pass({.views = {target.view, depth.view}, .depth = true, .loads = true});
        std::vector<Commands> all;
        for (const Step& step :
             portable::stepsOf([&](const char* option) { return arguments.has(option); }))
            all.push_back(commandsOf(pass, step));
        return [=](int) {
            runNow([&](VkCommandBuffer commands) {
                pass.begin(commands, {});
                for (const Commands& one : all)
                    one(commands);
                vkCmdEndRenderPass(commands);
            });
        };
    },
    Still());

} // namespace
} // namespace stillframe::programs::vulkan
