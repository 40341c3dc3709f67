// Pipelines that draw rectangles, and the scenes that use them.
#pragma once

#include "tests/programs/vulkan/device.h"

#include <map>

namespace stillframe::programs::vulkan {

using Code = std::span<const std::uint32_t>;
extern const Code quadVert, meshVert, colorFrag, texturedFrag, inputFrag, viewsFrag, addressFrag,
    bindlessFrag, stepComp, quadsTask, quadsMesh, raysRgen, raysRmiss, raysRchit;

using Color = std::array<float, 4>;
struct Quad {
    std::array<float, 4> rect;
    Color color{1, 1, 1, 1};
    float depth = 0;
    int index = 0;
};

// Each frame leaves its picture here, in the layout TRANSFER_SRC_OPTIMAL.
extern Image target;
using Frame = std::function<void(int frame)>;
using SetUp = Frame (*)(const Arguments&);
struct Still {};

struct Scene {
    // It needs those extensions, which Debian 12's lavapipe lacks.
    Scene(const char* name, SetUp made, std::vector<const char*> needed = {});
    // It is not listed, since it draws the same in each frame.
    Scene(const char* name, SetUp made, Still);

    SetUp setUp;
    std::vector<const char*> extensions;
    bool isListed = true;
};
std::map<std::string, const Scene*>& scenes();

// From 0 to 1, and other in each of many frames.
inline float phase(int frame) {
    return float(frame % 16) / 15;
}

// Binding N has the Nth type.
VkDescriptorSetLayout newSetLayout(const std::vector<VkDescriptorType>& types,
                                   VkDescriptorSetLayoutCreateFlags flags = 0);
VkDescriptorSetLayout texturedSetLayout(VkDescriptorSetLayoutCreateFlags flags = 0);
VkDescriptorSet newSet(VkDescriptorSetLayout layout, const void* chain = nullptr,
                       VkDescriptorType other = VK_DESCRIPTOR_TYPE_SAMPLER);
void writeImage(VkDescriptorSet set, VkImageView view,
                VkImageLayout layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                VkDescriptorType type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                std::uint32_t element = 0);
void writeBuffer(VkDescriptorSet set, VkBuffer buffer,
                 VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
VkPipelineLayout newPipelineLayout(VkDescriptorSetLayout set = VK_NULL_HANDLE);
VkPipelineShaderStageCreateInfo newStage(VkShaderStageFlagBits stage, Code code);

struct PassOptions {
    std::vector<VkImageView> views; // the colour's, and then any other
    bool depth = false;             // is the second
    VkSampleCountFlagBits samples =
        VK_SAMPLE_COUNT_1_BIT; // if more, a second colour is resolved to
    bool input = false;        // a second subpass reads the first's, and draws to the second
    bool loads = false;
    bool forgets = false; // it neither loads nor clears
    std::uint32_t viewMask = 0;
    VkImageLayout finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
};

struct Pass {
    explicit Pass(const PassOptions& options = {{target.view}});
    void begin(VkCommandBuffer commands, Color background,
               VkSubpassContents contents = VK_SUBPASS_CONTENTS_INLINE) const;

    VkRenderPass handle{};
    VkFramebuffer framebuffer{};
    PassOptions made;
};

struct PipelineOptions {
    std::uint32_t subpass = 0;
    Code vertex = quadVert; // or quadsMesh
    bool inParts = false;   // it is linked from libraries
    VkPipelineCreateFlags flags = 0;
    std::vector<VkPipelineShaderStageCreateInfo> moreStages;
    std::function<void(VkGraphicsPipelineCreateInfo&)> adjust; // has the last word
};

struct Pipeline {
    // With no pass, for dynamic rendering.
    Pipeline(const Pass* pass, Code fragment, VkDescriptorSetLayout set = VK_NULL_HANDLE,
             const PipelineOptions& options = {});
    // With its viewport and scissor.
    void bind(VkCommandBuffer commands, VkDescriptorSet set = VK_NULL_HANDLE) const;
    void push(VkCommandBuffer commands, const Quad& quad) const;
    void draw(VkCommandBuffer commands, const Quad& quad) const;

    VkPipelineLayout layout;
    VkPipeline handle{};
};

// Noise, plus a tint that is read from a buffer, over a background.
struct Tinted {
    explicit Tinted(VkBuffer tint, VkImageView view = noiseImage(1).view,
                    VkImageLayout layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    void draw(VkCommandBuffer commands) const;

    Pass pass;
    VkDescriptorSetLayout setLayout = texturedSetLayout();
    VkDescriptorSet set = newSet(setLayout);
    Pipeline pipeline{&pass, texturedFrag, setLayout};
};

} // namespace stillframe::programs::vulkan
