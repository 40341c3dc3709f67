// Newer ways to give a draw its shaders, descriptors and texels.
#include "tests/programs/vulkan/drawing.h"

namespace stillframe::programs::vulkan {
namespace {

constexpr VkBufferUsageFlags uniforms =
    VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
constexpr VkImageLayout sampled = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

// Two rows of three quads.
const Scene meshes("meshes",
                   [](const Arguments&) -> Frame {
                       const Pass pass;
                       return [=, pipeline = Pipeline(&pass, colorFrag, {}, {.vertex = quadsMesh})](
                                  int frame) {
                           runNow([&](VkCommandBuffer commands) {
                               pass.begin(commands, {0, 0, 0, 1});
                               pipeline.bind(commands);
                               pipeline.push(commands, {{4, 4, 16, 16}, {1, phase(frame), 0, 1}});
                               VULKAN(vkCmdDrawMeshTasksEXT)(commands, 2, 1, 1);
                               vkCmdEndRenderPass(commands);
                           });
                       };
                   },
                   {"VK_EXT_mesh_shader"});

// The program writes the first set. Between two passes, the GPU copies one over the second.
const Scene descriptorBuffer(
    "descriptor_buffer",
    [](const Arguments&) -> Frame {
        constexpr VkDeviceSize apart = 1024;
        constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT |
                                             VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT |
                                             VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                                             VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                             VK_BUFFER_USAGE_TRANSFER_DST_BIT;
        VkPhysicalDeviceDescriptorBufferPropertiesEXT sizes{
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT};
        VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &sizes};
        vkGetPhysicalDeviceProperties2(gpu, &all);
        VkDescriptorSetLayout layout =
            texturedSetLayout(VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT);
        const Buffer sets = newBuffer(3 * apart, usage);
        const Buffer tint = newBuffer(16, uniforms);
        const auto write = [=, sampler = newSampler()](VkDeviceSize set, VkImageView view) {
            const VkDescriptorImageInfo image{sampler, view, sampled};
            const VkDescriptorAddressInfoEXT range{VK_STRUCTURE_TYPE_DESCRIPTOR_ADDRESS_INFO_EXT,
                                                   nullptr, addressOf(tint.handle), 16};
            for (const std::uint32_t binding : {0, 1}) {
                VkDescriptorGetInfoEXT info{VK_STRUCTURE_TYPE_DESCRIPTOR_GET_INFO_EXT,
                                            nullptr,
                                            VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                            {.pUniformBuffer = &range}};
                if (binding == 0)
                    info = {info.sType,
                            nullptr,
                            VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                            {.pCombinedImageSampler = &image}};
                VkDeviceSize offset = 0;
                VULKAN(vkGetDescriptorSetLayoutBindingOffsetEXT)(device, layout, binding, &offset);
                const auto get = VULKAN(vkGetDescriptorEXT);
                get(device, &info,
                    binding == 0 ? sizes.combinedImageSamplerDescriptorSize
                                 : sizes.robustUniformBufferDescriptorSize,
                    sets.as<char>() + set * apart + offset);
            }
        };
        const std::array images{noiseImage(2), noiseImage(3), noiseImage(4), noiseImage(5)};
        const std::array passes{Pass(), Pass({.views = {target.view}, .loads = true})};
        const Pipeline pipeline(&passes[0], texturedFrag, layout,
                                {.flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT});
        return [=](int frame) {
            for (const int set : {0, 1, 2})
                write(set, images[(frame + set) % 4].view);
            *tint.as<Color>() = {phase(frame) / 4, 0, 0, 1};
            runNow([&](VkCommandBuffer commands) {
                const VkDescriptorBufferBindingInfoEXT bound{
                    VK_STRUCTURE_TYPE_DESCRIPTOR_BUFFER_BINDING_INFO_EXT, nullptr,
                    addressOf(sets.handle), usage};
                VULKAN(vkCmdBindDescriptorBuffersEXT)(commands, 1, &bound);
                for (const std::uint32_t turn : {0, 1}) {
                    passes[turn].begin(commands, {0, 0, 0, 1});
                    pipeline.bind(commands);
                    for (const VkDeviceSize offset : {VkDeviceSize(0), apart}) {
                        const std::uint32_t only = 0;
                        const auto choose = VULKAN(vkCmdSetDescriptorBufferOffsetsEXT);
                        choose(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.layout, 0, 1,
                               &only, &offset);
                        pipeline.draw(commands,
                                      {{offset == 0 ? 0.0F : 64.0F, 64 * float(turn), 48, 48}});
                    }
                    vkCmdEndRenderPass(commands);
                    barrier(commands);
                    const VkBufferCopy copy{2 * apart, apart, apart};
                    vkCmdCopyBuffer(commands, sets.handle, sets.handle, 1, &copy);
                    barrier(commands);
                }
            });
        };
    },
    {"VK_EXT_descriptor_buffer"});

#ifdef VK_KHR_maintenance6
// The host copies other texels to an image before each of two submits. The calls are those of 1.4.
const Scene hostCopies(
    "host_copies",
    [](const Arguments&) -> Frame {
        const Image image = newImage(
            VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT, {.size = 16});
        const VkHostImageLayoutTransitionInfoEXT change{
            VK_STRUCTURE_TYPE_HOST_IMAGE_LAYOUT_TRANSITION_INFO_EXT,
            nullptr,
            image.handle,
            VK_IMAGE_LAYOUT_UNDEFINED,
            VK_IMAGE_LAYOUT_GENERAL,
            {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
        CHECK(VULKAN(vkTransitionImageLayoutEXT)(device, 1, &change));
        const Tinted scene(newBuffer(16, uniforms).handle, image.view, VK_IMAGE_LAYOUT_GENERAL);
        const std::array passes{scene.pass, Pass({.views = {target.view}, .loads = true})};
        return [=](int frame) {
            for (const std::uint32_t turn : {0, 1}) {
                const std::vector<std::uint32_t> texels(256, 0xFF000000 | frame * 16 << turn * 8);
                const VkMemoryToImageCopyEXT all{
                    VK_STRUCTURE_TYPE_MEMORY_TO_IMAGE_COPY_EXT, nullptr, texels.data(), 0, 0,
                    {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},       {},      {16, 16, 1}};
                const VkCopyMemoryToImageInfoEXT copy{
                    VK_STRUCTURE_TYPE_COPY_MEMORY_TO_IMAGE_INFO_EXT,
                    nullptr,
                    0,
                    image.handle,
                    VK_IMAGE_LAYOUT_GENERAL,
                    1,
                    &all};
                CHECK(VULKAN(vkCopyMemoryToImageEXT)(device, &copy));
                runNow([&](VkCommandBuffer commands) {
                    passes[turn].begin(commands, {0, 0, 0, 1});
                    scene.pipeline.bind(commands);
                    const VkBindDescriptorSetsInfoKHR bind{
                        VK_STRUCTURE_TYPE_BIND_DESCRIPTOR_SETS_INFO_KHR,
                        nullptr,
                        VK_SHADER_STAGE_FRAGMENT_BIT,
                        scene.pipeline.layout,
                        0,
                        1,
                        &scene.set};
                    VULKAN(vkCmdBindDescriptorSets2KHR)(commands, &bind);
                    const Quad quad{{64 * float(turn), 8, 48, 48}};
                    const VkPushConstantsInfoKHR push{VK_STRUCTURE_TYPE_PUSH_CONSTANTS_INFO_KHR,
                                                      nullptr,
                                                      scene.pipeline.layout,
                                                      VK_SHADER_STAGE_ALL,
                                                      0,
                                                      sizeof quad,
                                                      &quad};
                    VULKAN(vkCmdPushConstants2KHR)(commands, &push);
                    vkCmdDraw(commands, 4, 1, 0, 0);
                    vkCmdEndRenderPass(commands);
                });
            }
        };
    },
    {"VK_EXT_host_image_copy", "VK_KHR_maintenance6"});

void setAllState(VkCommandBuffer commands) {
    const VkViewport all{0, 0, side, side, 0, 1};
    const VkSampleMask samples = 1;
    const VkBool32 off = VK_FALSE;
    const VkColorComponentFlags channels = 0xF;
    vkCmdSetViewportWithCount(commands, 1, &all);
    vkCmdSetScissorWithCount(commands, 1, &wholeArea);
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP);
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_CLOCKWISE);
    for (const auto set :
         {vkCmdSetRasterizerDiscardEnable, vkCmdSetPrimitiveRestartEnable, vkCmdSetDepthTestEnable,
          vkCmdSetDepthWriteEnable, vkCmdSetDepthBiasEnable, vkCmdSetDepthBoundsTestEnable,
          vkCmdSetStencilTestEnable, VULKAN(vkCmdSetDepthClampEnableEXT),
          VULKAN(vkCmdSetAlphaToCoverageEnableEXT), VULKAN(vkCmdSetAlphaToOneEnableEXT),
          VULKAN(vkCmdSetLogicOpEnableEXT)})
        set(commands, off);
    VULKAN(vkCmdSetVertexInputEXT)(commands, 0, nullptr, 0, nullptr);
    VULKAN(vkCmdSetPolygonModeEXT)(commands, VK_POLYGON_MODE_FILL);
    VULKAN(vkCmdSetRasterizationSamplesEXT)(commands, VK_SAMPLE_COUNT_1_BIT);
    VULKAN(vkCmdSetSampleMaskEXT)(commands, VK_SAMPLE_COUNT_1_BIT, &samples);
    VULKAN(vkCmdSetColorBlendEnableEXT)(commands, 0, 1, &off);
    VULKAN(vkCmdSetColorWriteMaskEXT)(commands, 0, 1, &channels);
}

// Two that are linked, and no pipeline.
const Scene shaderObjects(
    "shader_objects",
    [](const Arguments&) -> Frame {
        const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, sizeof(Quad)};
        const std::array stages{
            VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT, VK_SHADER_STAGE_GEOMETRY_BIT,
            VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT};
        const auto describe = [&](std::size_t at, VkShaderStageFlags next, Code code) {
            return VkShaderCreateInfoEXT{VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                         nullptr,
                                         VK_SHADER_CREATE_LINK_STAGE_BIT_EXT,
                                         stages[at],
                                         next,
                                         VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                         code.size_bytes(),
                                         code.data(),
                                         "main",
                                         0,
                                         nullptr,
                                         1,
                                         &range};
        };
        const std::array infos{describe(0, stages[1], quadVert), describe(1, 0, colorFrag)};
        std::array<VkShaderEXT, stages.size()> shaders{};
        CHECK(VULKAN(vkCreateShadersEXT)(device, 2, infos.data(), nullptr, shaders.data()));
        return [=, layout = newPipelineLayout()](int frame) {
            runNow([&](VkCommandBuffer commands) {
                changeLayout(commands, target.handle, VK_IMAGE_LAYOUT_UNDEFINED,
                             VK_IMAGE_LAYOUT_GENERAL);
                const VkRenderingAttachmentInfo color{
                    .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                    .imageView = target.view,
                    .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                    .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                    .clearValue = {{{0, 0, 0, 1}}}};
                const VkRenderingInfo pass{
                    VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, wholeArea, 1, 0, 1, &color};
                vkCmdBeginRendering(commands, &pass);
                VULKAN(vkCmdBindShadersEXT)(commands, stages.size(), stages.data(), shaders.data());
                setAllState(commands);
                for (const float y : {8, 64}) {
                    const Quad quad{{8, y, 48, 48}, {1, phase(frame), 0, 1}};
                    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof quad,
                                       &quad);
                    vkCmdDraw(commands, 4, 1, 0, 0);
                }
                vkCmdEndRendering(commands);
                changeLayout(commands, target.handle, VK_IMAGE_LAYOUT_GENERAL,
                             VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
            });
        };
    },
    {"VK_EXT_shader_object"});
#endif

} // namespace
} // namespace stillframe::programs::vulkan
