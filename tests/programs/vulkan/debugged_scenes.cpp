// Scenes whose shaders carry their source, and into which an option plants a bug.
#include "tests/programs/vulkan/drawing.h"

#include <blur_comp.inc>
#include <lit_extended.inc>
#include <lit_frag.inc>
#include <lit_hlsl.inc>
#include <patch_tesc.inc>
#include <patch_tese.inc>
#include <twice_geom.inc>

namespace stillframe::programs::vulkan {
namespace {

Pipeline litPipeline(const Pass& pass, Code code, VkDescriptorSetLayout layout, int turns) {
    const VkSpecializationMapEntry entry{3, 0, sizeof turns};
    const VkSpecializationInfo constants{1, &entry, sizeof turns, &turns};
    return {&pass, code, layout, {.adjust = [&](VkGraphicsPipelineCreateInfo& info) {
                const_cast<VkPipelineShaderStageCreateInfo*>(info.pStages)[1].pSpecializationInfo =
                    &constants;
            }}};
}

// Draw 1 fills an image of 8 by 8 with green, and 2 clears. Draws 3 to 6 each light one quarter of
// the picture with that image, from its centre, to a reach of 64 pixels. Their shaders have lines,
// extended debug information, HLSL, and lines again.
const Scene lit(
    "lit",
    [](const Arguments& arguments) -> Frame {
        const Image image = newImage(VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                         VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                     {.size = 8});
        const Image noise = noiseImage(1);
        setName(VK_OBJECT_TYPE_IMAGE, image.handle, "shades");
        setName(VK_OBJECT_TYPE_IMAGE, noise.handle, "noise");
        runNow([&](VkCommandBuffer commands) {
            changeLayout(commands, image.handle, VK_IMAGE_LAYOUT_UNDEFINED,
                         VK_IMAGE_LAYOUT_GENERAL);
            const VkClearColorValue black{};
            const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
            vkCmdClearColorImage(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, &black, 1, &all);
        });
        VkDescriptorSetLayout storing = newSetLayout({VK_DESCRIPTOR_TYPE_STORAGE_IMAGE});
        VkDescriptorSet stored = newSet(storing);
        writeImage(stored, image.view, VK_IMAGE_LAYOUT_GENERAL, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
        const VkComputePipelineCreateInfo info{
            VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
            newStage(VK_SHADER_STAGE_COMPUTE_BIT, blur_comp), newPipelineLayout(storing)};
        VkPipeline filling{};
        CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &filling));

        const Pass pass({.views = {target.view}, .forgets = arguments.has("--undefined")});
        VkDescriptorSetLayout layout = texturedSetLayout();
        std::vector<Commands> quarters;
        for (const Code code :
             {Code(lit_frag), Code(lit_extended), Code(lit_hlsl), Code(lit_frag)}) {
            const bool isLast = quarters.size() == 3;
            const Quad quad{
                {quarters.size() % 2 == 0 ? 0.0F : 64, quarters.size() < 2 ? 0.0F : 64, 64, 60}};
            const Buffer light = newBuffer(16, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
            *light.as<Color>() = {quad.rect[0] + 32.5F, quad.rect[1] + 32.5F,
                                  isLast && arguments.has("--nan") ? 16.0F : 64};
            VkDescriptorSet set = newSet(layout);
            if (isLast && arguments.has("--wrong-descriptor"))
                writeImage(set, noise.view);
            else
                writeImage(set, image.view, VK_IMAGE_LAYOUT_GENERAL);
            writeBuffer(set, light.handle);
            quarters.emplace_back(
                [=, pipeline = litPipeline(pass, code, layout,
                                           isLast && arguments.has("--slow") ? 20000 : 4)](
                    VkCommandBuffer commands) {
                    pipeline.bind(commands, set);
                    pipeline.draw(commands, quad);
                });
        }
        return [=, last = arguments.has("--off-by-one") ? 6U : 7U,
                waits = !arguments.has("--no-barrier")](int) {
            runNow([&](VkCommandBuffer commands) {
                vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, filling);
                vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, info.layout, 0, 1,
                                        &stored, 0, nullptr);
                vkCmdPushConstants(commands, info.layout, VK_SHADER_STAGE_ALL, 0, sizeof last,
                                   &last);
                vkCmdDispatch(commands, 1, 1, 1);
                if (waits)
                    barrier(commands);
                pass.begin(commands, {0, 0, 0, 1});
                for (const Commands& one : quarters)
                    one(commands);
                vkCmdEndRenderPass(commands);
            });
        };
    },
    Still());

// Draw 2 tessellates a square of 32 pixels at the top left into four. Draw 3 has a geometry shader
// draw the square below it twice, side by side.
const Scene stages("stages", [](const Arguments&) -> Frame {
    const Pass pass;
    const VkPipelineInputAssemblyStateCreateInfo patches{
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
        VK_PRIMITIVE_TOPOLOGY_PATCH_LIST};
    const VkPipelineTessellationStateCreateInfo four{
        VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, nullptr, 0, 4};
    const Pipeline tessellating(
        &pass, colorFrag, VK_NULL_HANDLE,
        {.moreStages = {newStage(VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, patch_tesc),
                        newStage(VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, patch_tese)},
         .adjust = [&](VkGraphicsPipelineCreateInfo& info) {
             info.pInputAssemblyState = &patches;
             info.pTessellationState = &four;
         }});
    const Pipeline doubling(&pass, colorFrag, VK_NULL_HANDLE,
                            {.moreStages = {newStage(VK_SHADER_STAGE_GEOMETRY_BIT, twice_geom)}});
    return [=](int frame) {
        runNow([&](VkCommandBuffer commands) {
            pass.begin(commands, {0, 0, phase(frame), 1});
            tessellating.bind(commands);
            tessellating.draw(commands, {{0, 0, 32, 32}, {1, 0, 0, 1}});
            doubling.bind(commands);
            doubling.draw(commands, {{0, 32, 32, 32}, {0, 1, 0, 1}});
            vkCmdEndRenderPass(commands);
        });
    };
});

} // namespace
} // namespace stillframe::programs::vulkan
