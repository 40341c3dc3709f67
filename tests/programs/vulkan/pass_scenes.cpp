// Ways to draw: passes, command buffers, pipelines and queries.
#include "tests/programs/vulkan/drawing.h"

#include <algorithm>
#include <cstdio>
#include <thread>

namespace stillframe::programs::vulkan {
namespace {

constexpr Color black{0, 0, 0, 1};

void beginLabel(VkCommandBuffer commands, const char* text) {
    const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, text};
    VULKAN(vkCmdBeginDebugUtilsLabelEXT)(commands, &label);
}

// The pass clears. Then red passes 4096 samples, a hidden one 0, green 256, and blue at half
// strength 100.
const Scene known("known", [](const Arguments&) -> Frame {
    const Image depth = newImage(VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, {depthFormat});
    const Pass pass({.views = {target.view, depth.view}, .depth = true});
    return [=, pipeline = Pipeline(&pass, colorFrag)](int frame) {
        runNow([&](VkCommandBuffer commands) {
            beginLabel(commands, "world & <sky>");
            pass.begin(commands, {0, 0, float(frame % 256) / 255, 1});
            pipeline.bind(commands);
            pipeline.draw(commands, {{0, 0, 64, 64}, {1, 0, 0, 1}, 0.5F});
            pipeline.draw(commands, {{8, 8, 16, 16}, {1, 1, 0, 1}, 0.75F});
            VULKAN(vkCmdEndDebugUtilsLabelEXT)(commands);
            pipeline.draw(commands, {{32, 32, 16, 16}, {0, 1, 0, 1}, 0.25F});
            pipeline.draw(commands, {{36, 36, 10, 10}, {0, 0, 1, 0.6F}, 0.125F});
            vkCmdEndRenderPass(commands);
        });
    };
});

const Scene secondaries("secondaries", [](const Arguments&) -> Frame {
    const Pass pass;
    const std::array inner{newCommands(VK_COMMAND_BUFFER_LEVEL_SECONDARY),
                           newCommands(VK_COMMAND_BUFFER_LEVEL_SECONDARY)};
    return [=, pipeline = Pipeline(&pass, colorFrag)](int frame) {
        const VkCommandBufferInheritanceInfo within{
            VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, nullptr, pass.handle};
        const auto fill = [&](int which) {
            record(
                inner[which],
                [&](VkCommandBuffer commands) {
                    pipeline.bind(commands);
                    for (const float x : {8, 40})
                        pipeline.draw(commands, {{x, 8 + 32 * float(which), 48, 48},
                                                 {phase(frame), float(which), 1, 0.5F}});
                },
                &within);
        };
        std::thread other(fill, 1);
        fill(0);
        other.join();
        runNow([&](VkCommandBuffer commands) {
            pass.begin(commands, black, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
            vkCmdExecuteCommands(commands, 2, inner.data());
            vkCmdEndRenderPass(commands);
        });
    };
});

// One pass, which a second command buffer resumes.
const Scene dynamicRendering("dynamic_rendering", [](const Arguments&) -> Frame {
    return [pipeline = Pipeline(nullptr, colorFrag),
            both = std::array{newCommands(), newCommands()}](int frame) {
        std::array<VkCommandBufferSubmitInfo, 2> parts{};
        for (const int part : {0, 1}) {
            record(both[part], [&](VkCommandBuffer commands) {
                const VkImageMemoryBarrier2 change{
                    VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                    nullptr,
                    VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                    VK_ACCESS_2_MEMORY_WRITE_BIT,
                    VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                    VK_ACCESS_2_MEMORY_WRITE_BIT | VK_ACCESS_2_MEMORY_READ_BIT,
                    part == 0 ? VK_IMAGE_LAYOUT_UNDEFINED : VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                    part == 0 ? VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL
                              : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                    0,
                    0,
                    target.handle,
                    {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
                const VkDependencyInfo dependency{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                  .imageMemoryBarrierCount = 1,
                                                  .pImageMemoryBarriers = &change};
                const VkRenderingAttachmentInfo color{
                    .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                    .imageView = target.view,
                    .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                    .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                    .clearValue = {.color = {{0, 0.5F, 0, 1}}}};
                const VkRenderingInfo info{
                    VK_STRUCTURE_TYPE_RENDERING_INFO,
                    nullptr,
                    VkFlags(part == 0 ? VK_RENDERING_SUSPENDING_BIT : VK_RENDERING_RESUMING_BIT),
                    wholeArea,
                    1,
                    0,
                    1,
                    &color};
                if (part == 0)
                    vkCmdPipelineBarrier2(commands, &dependency);
                vkCmdBeginRendering(commands, &info);
                pipeline.bind(commands);
                pipeline.draw(commands,
                              {{8 + 32 * float(part), 8, 64, 64}, {1, 0, phase(frame), 0.5F}});
                vkCmdEndRendering(commands);
                if (part == 1)
                    vkCmdPipelineBarrier2(commands, &dependency);
            });
            parts[part] = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, both[part]};
        }
        const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                                 .commandBufferInfoCount = 2,
                                 .pCommandBufferInfos = parts.data()};
        CHECK(vkQueueSubmit2(queue, 1, &info, VK_NULL_HANDLE));
    };
});

const Scene subpasses("subpasses", [](const Arguments&) -> Frame {
    const Image first =
        newImage(VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT |
                 VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT);
    const Pass pass({.views = {first.view, target.view}, .input = true});
    VkDescriptorSetLayout layout = newSetLayout({VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT});
    VkDescriptorSet set = newSet(layout);
    writeImage(set, first.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
               VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT);
    return [=, plain = Pipeline(&pass, colorFrag),
            reading = Pipeline(&pass, inputFrag, layout, {.subpass = 1})](int frame) {
        runNow([&](VkCommandBuffer commands) {
            pass.begin(commands, black);
            plain.bind(commands);
            plain.draw(commands, {{8, 8, 64, 64}, {1, phase(frame), 0, 1}});
            plain.draw(commands, {{40, 40, 64, 64}, {0, 0, 1, 0.5F}});
            vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
            reading.bind(commands, set);
            reading.draw(commands, {{0, 0, 60, 128}});
            reading.draw(commands, {{64, 0, 64, 128}});
            vkCmdEndRenderPass(commands);
        });
    };
});

// With --kept, each frame draws over the samples of the last.
const Scene multisampled("multisampled", [](const Arguments&) -> Frame {
    const Image samples =
        newImage(VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, {.samples = VK_SAMPLE_COUNT_4_BIT});
    const Pass pass({.views = {samples.view, target.view}, .samples = VK_SAMPLE_COUNT_4_BIT});
    return [=, pipeline = Pipeline(&pass, colorFrag)](int frame) {
        runNow([&](VkCommandBuffer commands) {
            pass.begin(commands, black);
            pipeline.bind(commands);
            for (const float y : {8.5F, 40.25F})
                pipeline.draw(commands, {{8.25F + 8 * phase(frame), y, 50, 50}, {1, 1, 0, 0.5F}});
            vkCmdEndRenderPass(commands);
        });
    };
});

// Each frame draws over the samples of those before it, behind the first frame's quad. The stencil
// counts how often each was drawn. With --transient, the colour cannot be copied.
const Scene keptSamples("kept_samples", [](const Arguments& arguments) -> Frame {
    constexpr VkSampleCountFlagBits four = VK_SAMPLE_COUNT_4_BIT;
    const Image color =
        newImage(VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                     (arguments.has("--transient") ? VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT : 0),
                 {.samples = four});
    const Image depth = newImage(VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                                 {.format = depthFormat, .samples = four});
    PassOptions options{.views = {color.view, depth.view},
                        .depth = true,
                        .samples = four,
                        .finalLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const Pass clearing(options);
    options.loads = true;
    const Pass resolving({.views = {color.view, target.view}, .samples = four, .loads = true});
    runNow([](VkCommandBuffer commands) {
        changeLayout(commands, target.handle, VK_IMAGE_LAYOUT_UNDEFINED,
                     VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    });
    return [=, later = Pass(options), pipeline = Pipeline(&clearing, colorFrag)](int frame) {
        runNow([&](VkCommandBuffer commands) {
            (frame == 1 ? clearing : later).begin(commands, black);
            pipeline.bind(commands);
            pipeline.draw(commands, frame == 1 ? Quad{{20.5F, 20.25F, 30, 30}, {0, 0, 1, 1}, 0.125F}
                                               : Quad{{8.25F + 5 * phase(frame), 8.5F, 50, 50},
                                                      {1, 1, 0, 0.5F},
                                                      0.5F - float(frame) / 1024});
            vkCmdEndRenderPass(commands);
            barrier(commands);
            resolving.begin(commands, black);
            vkCmdEndRenderPass(commands);
        });
    };
});

const Scene multiview("multiview", [](const Arguments&) -> Frame {
    const Image eyes =
        newImage(VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT, {.layers = 2});
    const Pass both({.views = {eyes.view},
                     .viewMask = 3,
                     .finalLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
    return [=, pipeline = Pipeline(&both, viewsFrag),
            shown = Tinted(newBuffer(16, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT).handle, eyes.view)](
               int frame) {
        runNow([&](VkCommandBuffer commands) {
            both.begin(commands, black);
            pipeline.bind(commands);
            for (const float y : {0, 64})
                pipeline.draw(commands, {{16, y, 32, 32}, {1, phase(frame), 0, 1}});
            vkCmdEndRenderPass(commands);
            barrier(commands);
            shown.pass.begin(commands, black);
            shown.pipeline.bind(commands, shown.set);
            for (const int eye : {0, 1})
                shown.pipeline.draw(commands,
                                    {.rect = {64 * float(eye), 0, 64, 128}, .index = eye});
            vkCmdEndRenderPass(commands);
        });
    };
});

const Scene libraries("libraries", [](const Arguments&) -> Frame {
    const Pass pass;
    return [=, pipeline = Pipeline(&pass, colorFrag, {}, {.inParts = true})](int frame) {
        runNow([&](VkCommandBuffer commands) {
            pass.begin(commands, black);
            pipeline.bind(commands);
            pipeline.draw(commands, {{8, 8, 64, 64}, {1, phase(frame), 0, 1}});
            vkCmdEndRenderPass(commands);
        });
    };
});

// Each frame makes its pipeline anew, and destroys the last one's.
const Scene recreated("recreated", [](const Arguments&) -> Frame {
    return [pass = Pass()](int frame) {
        const Pipeline pipeline(&pass, colorFrag);
        runNow([&](VkCommandBuffer commands) {
            pass.begin(commands, black);
            pipeline.bind(commands);
            pipeline.draw(commands, {{8, 8, 64, 64}, {phase(frame), 1, 0, 1}});
            vkCmdEndRenderPass(commands);
        });
        vkDestroyPipeline(device, pipeline.handle, nullptr);
        vkDestroyPipelineLayout(device, pipeline.layout, nullptr);
    };
});

const Scene indirect("indirect", [](const Arguments&) -> Frame {
    const Pass pass;
    const Buffer mesh = newBuffer(64, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    std::ranges::copy(
        std::array<float, 16>{8, 8, 56, 8, 8, 56, 56, 56, 64, 64, 120, 64, 64, 120, 120, 120},
        mesh.as<float>());
    const Buffer arguments = newBuffer(
        64, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, false);
    return [=, pipeline = Pipeline(&pass, colorFrag, {}, {.vertex = meshVert})](int frame) {
        runNow([&](VkCommandBuffer commands) {
            const std::array<std::uint32_t, 9> words{
                4, 1, 0, 0, 4, 1, 4, 0, std::uint32_t(2 - frame % 2)};
            vkCmdUpdateBuffer(commands, arguments.handle, 0, sizeof words, words.data());
            barrier(commands);
            pass.begin(commands, black);
            pipeline.bind(commands);
            pipeline.push(commands, {{}, {0, 1, phase(frame), 1}});
            const VkDeviceSize start = 0;
            vkCmdBindVertexBuffers(commands, 0, 1, &mesh.handle, &start);
            vkCmdDrawIndirectCount(commands, arguments.handle, 0, arguments.handle, 32, 2, 16);
            vkCmdEndRenderPass(commands);
        });
    };
});

VkQueryPool newOcclusionQueries(std::uint32_t count) {
    const VkQueryPoolCreateInfo info{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0,
                                     VK_QUERY_TYPE_OCCLUSION, count};
    VkQueryPool pool{};
    CHECK(vkCreateQueryPool(device, &info, nullptr, &pool));
    return pool;
}

Buffer newCondition() {
    return newBuffer(4, VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT |
                            VK_BUFFER_USAGE_TRANSFER_DST_BIT);
}

// Whether a draw passed in the last frame decides whether two are made in this one.
const Scene queries("queries", [](const Arguments&) -> Frame {
    const Pass pass;
    VkQueryPool pool = newOcclusionQueries(1);
    const Buffer passed = newCondition();
    return [=, pipeline = Pipeline(&pass, colorFrag)](int frame) {
        runNow([&](VkCommandBuffer commands) {
            if (frame > 1)
                vkCmdCopyQueryPoolResults(commands, pool, 0, 1, passed.handle, 0, 4,
                                          VK_QUERY_RESULT_WAIT_BIT);
            barrier(commands);
            vkCmdResetQueryPool(commands, pool, 0, 1);
            pass.begin(commands, black);
            pipeline.bind(commands);
            vkCmdBeginQuery(commands, pool, 0, 0);
            pipeline.draw(commands, {{8, 8, float(frame % 2 * 16), 16}});
            vkCmdEndQuery(commands, pool, 0);
            const VkConditionalRenderingBeginInfoEXT condition{
                VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT, nullptr, passed.handle};
            VULKAN(vkCmdBeginConditionalRenderingEXT)(commands, &condition);
            for (const float x : {32, 80})
                pipeline.draw(commands, {{x, 32, 32, 32}, {1, 0, phase(frame), 1}});
            VULKAN(vkCmdEndConditionalRenderingEXT)(commands);
            vkCmdEndRenderPass(commands);
        });
    };
});

// The results of two queries go to one place in turn. The first lets a draw be made, and the second
// holds one back.
const Scene queriesInTurn("queries_in_turn", [](const Arguments&) -> Frame {
    const Pass pass;
    const Pass over({.views = {target.view}, .loads = true});
    VkQueryPool pool = newOcclusionQueries(2);
    const Buffer passed = newCondition();
    return [=, pipeline = Pipeline(&pass, colorFrag)](int frame) {
        runNow([&](VkCommandBuffer commands) {
            vkCmdResetQueryPool(commands, pool, 0, 2);
            pass.begin(commands, black);
            pipeline.bind(commands);
            for (const std::uint32_t query : {0, 1}) {
                vkCmdBeginQuery(commands, pool, query, 0);
                pipeline.draw(commands, {{8, 8, query == 0 ? 16.0F : 0, 16}});
                vkCmdEndQuery(commands, pool, query);
            }
            vkCmdEndRenderPass(commands);
            for (const std::uint32_t query : {0, 1}) {
                barrier(commands);
                vkCmdCopyQueryPoolResults(commands, pool, query, 1, passed.handle, 0, 4,
                                          VK_QUERY_RESULT_WAIT_BIT);
                barrier(commands);
                over.begin(commands, black);
                const VkConditionalRenderingBeginInfoEXT condition{
                    VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT, nullptr, passed.handle};
                VULKAN(vkCmdBeginConditionalRenderingEXT)(commands, &condition);
                pipeline.draw(commands,
                              {{32 + 48 * float(query), 32, 32, 32}, {1, 0, phase(frame), 1}});
                VULKAN(vkCmdEndConditionalRenderingEXT)(commands);
                vkCmdEndRenderPass(commands);
            }
        });
    };
});

// 5,000 (--draws N) draws of five calls each. --time prints how long recording them takes.
const Scene callBound("call_bound", [](const Arguments& arguments) -> Frame {
    const Tinted scene(newBuffer(16, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT).handle);
    return [=, draws = arguments.number("--draws", 5000),
            times = std::vector<double>()](int frame) mutable {
        runNow([&](VkCommandBuffer commands) {
            const double start = realMilliseconds();
            scene.pass.begin(commands, black);
            scene.pipeline.bind(commands);
            for (int draw = 0; draw < draws; ++draw) {
                vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene.pipeline.handle);
                vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                        scene.pipeline.layout, 0, 1, &scene.set, 0, nullptr);
                vkCmdSetScissor(commands, 0, 1, &wholeArea);
                scene.pipeline.push(commands,
                                    {{float(draw * 7 % 124), float(draw * 13 % 123), 4, 4},
                                     {1, phase(frame + draw), 1, 1}});
                vkCmdDraw(commands, 3, 1, 0, 0);
            }
            vkCmdEndRenderPass(commands);
            times.push_back(realMilliseconds() - start);
        });
        if (arguments.has("--time") && !arguments.wants(frame + 1)) {
            std::ranges::sort(times);
            std::printf("median recording ms %.4f\n", times[times.size() / 2]);
        }
    };
});

} // namespace
} // namespace stillframe::programs::vulkan
