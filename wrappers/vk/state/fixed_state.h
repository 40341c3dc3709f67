// All that a graphics pipeline fixes or leaves to dynamic state, as far as the debugger reads or
// changes it. Plain values.
#pragma once

#include "protocol/data/inspection_data.h"
#include "wrappers/vk/calls/stored_call.h"

namespace stillframe::vk {

// It can be copied and hashed as bytes. A structure that it lacks has no sType.
struct FixedState {
    FixedState();

    // Each part of a pipeline may come from a library of its own.
    void take(const VkGraphicsPipelineCreateInfo& info, VkGraphicsPipelineLibraryFlagsEXT parts);
    // Of a call that sets dynamic state. False if that is none of these.
    bool apply(const Command& command, const void* arguments);
    static bool holds(VkDynamicState state);

    bool clipsDepth() const {
        return (clip.sType != 0 ? clip.depthClipEnable : 1 - raster.depthClampEnable) != VK_FALSE;
    }

    std::array<VkVertexInputBindingDescription2EXT, 32> bindings;     // by number
    std::array<VkVertexInputAttributeDescription2EXT, 32> attributes; // by location
    VkPipelineInputAssemblyStateCreateInfo assembly;
    VkPipelineTessellationStateCreateInfo tessellation;
    VkPipelineViewportStateCreateInfo viewing;
    std::array<VkViewport, 16> viewports;
    std::array<VkRect2D, 16> scissors;
    VkPipelineViewportDepthClipControlCreateInfoEXT depthRange;
    VkPipelineRasterizationDepthClipStateCreateInfoEXT clip;
    VkPipelineRasterizationStateCreateInfo raster;
    VkPipelineMultisampleStateCreateInfo multisample;
    std::array<VkSampleMask, 2> sampleMask;
    VkPipelineDepthStencilStateCreateInfo tests;
    VkPipelineColorBlendStateCreateInfo blending;
    std::array<VkPipelineColorBlendAttachmentState, 8> attachments;
    std::array<VkBool32, 8> colorWriteEnable;
};

// Numbers of one type within a structure, by the specification's name for them.
struct NamedValue {
    std::string name;
    const Type* type = nullptr;
    std::size_t offset = 0;
    std::size_t count = 1;
    protocol::StageId stage = protocol::StageId::IA;

    std::string textIn(const void* structure) const;
};

// Without its handles, pointers and flags of creation.
std::vector<NamedValue> valuesOf(const Type& structure);
// Those that are in force.
std::vector<NamedValue> valuesOf(const FixedState& state, std::size_t colorTargets);

} // namespace stillframe::vk
