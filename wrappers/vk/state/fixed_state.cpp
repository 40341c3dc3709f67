#include "wrappers/vk/state/fixed_state.h"

#include "protocol/calls/call_text.h"
#include "wrappers/vk/calls/arguments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>

namespace stillframe::vk {

extern const Type typeOf_VkVertexInputBindingDescription2EXT,
    typeOf_VkVertexInputAttributeDescription2EXT, typeOf_VkPipelineInputAssemblyStateCreateInfo,
    typeOf_VkPipelineTessellationStateCreateInfo, typeOf_VkViewport, typeOf_VkRect2D,
    typeOf_VkPipelineViewportDepthClipControlCreateInfoEXT,
    typeOf_VkPipelineRasterizationDepthClipStateCreateInfoEXT,
    typeOf_VkPipelineRasterizationStateCreateInfo, typeOf_VkPipelineMultisampleStateCreateInfo,
    typeOf_VkPipelineDepthStencilStateCreateInfo, typeOf_VkPipelineColorBlendStateCreateInfo,
    typeOf_VkPipelineColorBlendAttachmentState, typeOf_VkStencilOpState, typeOf_VkSampleMask,
    typeOf_VkBool32;

namespace {

using protocol::StageId;
using protocol::calls::Kind;
using protocol::calls::Shape;

template <class Array>
auto& placeIn(Array& all, std::size_t at) {
    if (at >= all.size())
        throw protocol::WireError(
            "a pipeline has more bindings, viewports or targets than any GPU");
    return all[at];
}

template <class T>
void copyTo(auto& all, std::uint32_t first, const T* values, std::uint32_t count) {
    for (const T& one : listOf(values, count))
        placeIn(all, first++) = one;
}

void copyIf(auto& own, const auto* given) {
    if (given != nullptr)
        own = *given;
}

void setBinding(FixedState& state, const auto& given, std::uint32_t divisor) {
    placeIn(state.bindings,
            given.binding) = {VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT,
                              nullptr,
                              given.binding,
                              given.stride,
                              given.inputRate,
                              divisor};
}

void setAttribute(FixedState& state, const auto& given) {
    placeIn(state.bindings, given.binding);
    placeIn(state.attributes,
            given.location) = {VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT,
                               nullptr,
                               given.location,
                               given.binding,
                               given.format,
                               given.offset};
}

void takeVertexInput(FixedState& state, const VkPipelineVertexInputStateCreateInfo& input) {
    for (const auto& one :
         listOf(input.pVertexBindingDescriptions, input.vertexBindingDescriptionCount))
        setBinding(state, one, 1);
    for (const auto& one :
         listOf(input.pVertexAttributeDescriptions, input.vertexAttributeDescriptionCount))
        setAttribute(state, one);
    if (const auto* divisors = findInChain<VkPipelineVertexInputDivisorStateCreateInfoEXT>(
            input.pNext, VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT))
        for (const auto& one :
             listOf(divisors->pVertexBindingDivisors, divisors->vertexBindingDivisorCount))
            placeIn(state.bindings, one.binding).divisor = one.divisor;
}

void addValues(std::vector<NamedValue>& all, const Type& type, const NamedValue& outer) {
    for (const Member& member : type.members) {
        if (member.shape != Shape::Inline || member.type->kind == Kind::Handle ||
            member.name == std::string_view("flags"))
            continue;
        const NamedValue one{outer.name + member.name, member.type, outer.offset + member.offset,
                             member.count, outer.stage};
        if (member.type->kind == Kind::Struct)
            addValues(all, *member.type, {one.name + '.', nullptr, one.offset, 1, one.stage});
        else
            all.push_back(one);
    }
}

// A call's arguments have the names of the members that they stand for.
void applyByName(void* structure, const std::vector<NamedValue>& values, const Command& command,
                 const void* arguments) {
    for (const Member& member : command.type->members) {
        const auto own = std::ranges::find(values, member.name, &NamedValue::name);
        if (own != values.end() && member.shape == Shape::Inline)
            std::memcpy(static_cast<std::uint8_t*>(structure) + own->offset,
                        static_cast<const std::uint8_t*>(arguments) + member.offset,
                        own->type->size);
    }
}

void applyToFaces(FixedState& state, const Command& command, const void* arguments) {
    static const std::vector<NamedValue> values = valuesOf(typeOf_VkStencilOpState);
    const VkStencilFaceFlags faces = as<args::CmdSetStencilReference>(arguments).faceMask;
    if ((faces & VK_STENCIL_FACE_FRONT_BIT) != 0)
        applyByName(&state.tests.front, values, command, arguments);
    if ((faces & VK_STENCIL_FACE_BACK_BIT) != 0)
        applyByName(&state.tests.back, values, command, arguments);
}

void applyToTargets(FixedState& state, const Command& command, const void* arguments) {
    const auto& any = as<args::CmdSetColorWriteMaskEXT>(arguments); // all three start alike
    for (std::uint32_t at = 0; at < any.attachmentCount; ++at) {
        VkPipelineColorBlendAttachmentState& own =
            placeIn(state.attachments, any.firstAttachment + at);
        if (command.dynamicState == VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT) {
            own.colorWriteMask = any.pColorWriteMasks[at];
        } else if (command.dynamicState == VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) {
            own.blendEnable = as<args::CmdSetColorBlendEnableEXT>(arguments).pColorBlendEnables[at];
        } else {
            const auto& one =
                as<args::CmdSetColorBlendEquationEXT>(arguments).pColorBlendEquations[at];
            own = {own.blendEnable,  one.srcColorBlendFactor, one.dstColorBlendFactor,
                   one.colorBlendOp, one.srcAlphaBlendFactor, one.dstAlphaBlendFactor,
                   one.alphaBlendOp, own.colorWriteMask};
        }
    }
}

void applyScalars(FixedState& state, const Command& command, const void* arguments) {
    static const std::vector<NamedValue> values = [] {
        FixedState all;
        all.clip.sType = all.depthRange.sType = all.tessellation.sType = VK_STRUCTURE_TYPE_MAX_ENUM;
        return valuesOf(all, 0);
    }();
    applyByName(&state, values, command, arguments);
    if (command.dynamicState == VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT)
        state.clip.sType =
            VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT;
    else if (command.dynamicState == VK_DYNAMIC_STATE_DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT)
        state.depthRange.sType =
            VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT;
    else if (command.dynamicState == VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT)
        state.tessellation.sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO;
}

using Setter = void (*)(FixedState&, const Command&, const void*);

const std::map<VkDynamicState, Setter>& setters() {
    static const std::map<VkDynamicState, Setter> all = [] {
        std::map<VkDynamicState, Setter> made{
            {VK_DYNAMIC_STATE_VIEWPORT,
             [](FixedState& state, const Command&, const void* given) {
                 const auto& call = as<args::CmdSetViewport>(given);
                 copyTo(state.viewports, call.firstViewport, call.pViewports, call.viewportCount);
             }},
            {VK_DYNAMIC_STATE_SCISSOR,
             [](FixedState& state, const Command&, const void* given) {
                 const auto& call = as<args::CmdSetScissor>(given);
                 copyTo(state.scissors, call.firstScissor, call.pScissors, call.scissorCount);
             }},
            {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT,
             [](FixedState& state, const Command&, const void* given) {
                 const auto& call = as<args::CmdSetViewportWithCount>(given);
                 copyTo(state.viewports, 0, call.pViewports, call.viewportCount);
                 state.viewing.viewportCount = std::max(call.viewportCount, 1U);
             }},
            {VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT,
             [](FixedState& state, const Command&, const void* given) {
                 const auto& call = as<args::CmdSetScissorWithCount>(given);
                 copyTo(state.scissors, 0, call.pScissors, call.scissorCount);
             }},
            {VK_DYNAMIC_STATE_BLEND_CONSTANTS,
             [](FixedState& state, const Command&, const void* given) {
                 std::copy_n(as<args::CmdSetBlendConstants>(given).blendConstants, 4,
                             state.blending.blendConstants);
             }},
            {VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY,
             [](FixedState& state, const Command&, const void* given) {
                 state.assembly.topology =
                     as<args::CmdSetPrimitiveTopology>(given).primitiveTopology;
             }},
            {VK_DYNAMIC_STATE_SAMPLE_MASK_EXT,
             [](FixedState& state, const Command&, const void* given) {
                 const auto& call = as<args::CmdSetSampleMaskEXT>(given);
                 copyTo(state.sampleMask, 0, call.pSampleMask, (call.samples + 31) / 32);
             }},
            {VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT,
             [](FixedState& state, const Command&, const void* given) {
                 const auto& call = as<args::CmdSetColorWriteEnableEXT>(given);
                 copyTo(state.colorWriteEnable, 0, call.pColorWriteEnables, call.attachmentCount);
             }},
            {VK_DYNAMIC_STATE_VERTEX_INPUT_EXT,
             [](FixedState& state, const Command&, const void* given) {
                 const auto& call = as<args::CmdSetVertexInputEXT>(given);
                 state.bindings = {};
                 state.attributes = {};
                 for (const auto& one :
                      listOf(call.pVertexBindingDescriptions, call.vertexBindingDescriptionCount))
                     setBinding(state, one, one.divisor);
                 for (const auto& one : listOf(call.pVertexAttributeDescriptions,
                                               call.vertexAttributeDescriptionCount))
                     setAttribute(state, one);
             }},
            {VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE, nullptr}}; // it comes with the buffers
        for (const VkDynamicState one :
             {VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK, VK_DYNAMIC_STATE_STENCIL_WRITE_MASK,
              VK_DYNAMIC_STATE_STENCIL_REFERENCE, VK_DYNAMIC_STATE_STENCIL_OP})
            made[one] = applyToFaces;
        for (const VkDynamicState one :
             {VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT,
              VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT})
            made[one] = applyToTargets;
        for (const VkDynamicState one : {VK_DYNAMIC_STATE_LINE_WIDTH,
                                         VK_DYNAMIC_STATE_DEPTH_BIAS,
                                         VK_DYNAMIC_STATE_DEPTH_BOUNDS,
                                         VK_DYNAMIC_STATE_CULL_MODE,
                                         VK_DYNAMIC_STATE_FRONT_FACE,
                                         VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE,
                                         VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
                                         VK_DYNAMIC_STATE_DEPTH_COMPARE_OP,
                                         VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE,
                                         VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE,
                                         VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE,
                                         VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE,
                                         VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE,
                                         VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT,
                                         VK_DYNAMIC_STATE_LOGIC_OP_EXT,
                                         VK_DYNAMIC_STATE_LOGIC_OP_ENABLE_EXT,
                                         VK_DYNAMIC_STATE_DEPTH_CLAMP_ENABLE_EXT,
                                         VK_DYNAMIC_STATE_POLYGON_MODE_EXT,
                                         VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT,
                                         VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT,
                                         VK_DYNAMIC_STATE_ALPHA_TO_ONE_ENABLE_EXT,
                                         VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT,
                                         VK_DYNAMIC_STATE_DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT})
            made[one] = applyScalars;
        return made;
    }();
    return all;
}

} // namespace

FixedState::FixedState() {
    std::memset(static_cast<void*>(this), 0, sizeof *this);
    viewing.viewportCount = 1;
    raster.lineWidth = 1;
    multisample.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT;
    sampleMask.fill(UINT32_MAX);
    colorWriteEnable.fill(VK_TRUE);
    for (VkPipelineColorBlendAttachmentState& one : attachments)
        one.colorWriteMask = 0xF;
}

void FixedState::take(const VkGraphicsPipelineCreateInfo& info,
                      VkGraphicsPipelineLibraryFlagsEXT parts) {
    if ((parts & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT) != 0) {
        copyIf(assembly, info.pInputAssemblyState);
        if (info.pVertexInputState != nullptr)
            takeVertexInput(*this, *info.pVertexInputState);
    }
    if ((parts & VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT) != 0) {
        copyIf(tessellation, info.pTessellationState);
        copyIf(raster, info.pRasterizationState);
        copyIf(viewing, info.pViewportState);
        copyIf(clip,
               findInChain<decltype(clip)>(
                   raster.pNext,
                   VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT));
        copyIf(depthRange,
               findInChain<decltype(depthRange)>(
                   viewing.pNext,
                   VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT));
        copyTo(viewports, 0, viewing.pViewports, viewing.viewportCount);
        copyTo(scissors, 0, viewing.pScissors, viewing.scissorCount);
        viewing.viewportCount =
            std::clamp<std::uint32_t>(viewing.viewportCount, 1, viewports.size());
    }
    if ((parts & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT) != 0)
        copyIf(tests, info.pDepthStencilState);
    if ((parts & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT) != 0) {
        copyIf(multisample, info.pMultisampleState);
        copyTo(sampleMask, 0, multisample.pSampleMask,
               (multisample.rasterizationSamples + 31) / 32);
        copyIf(blending, info.pColorBlendState);
        copyTo(attachments, 0, blending.pAttachments, blending.attachmentCount);
        if (const auto* enables = findInChain<VkPipelineColorWriteCreateInfoEXT>(
                blending.pNext, VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT))
            copyTo(colorWriteEnable, 0, enables->pColorWriteEnables, enables->attachmentCount);
    }
}

bool FixedState::holds(VkDynamicState state) {
    return setters().contains(state);
}

bool FixedState::apply(const Command& command, const void* arguments) {
    const auto found = setters().find(command.dynamicState);
    if (found != setters().end())
        found->second(*this, command, arguments);
    return found != setters().end();
}

std::string NamedValue::textIn(const void* structure) const {
    std::vector<std::string> all;
    for (std::size_t at = 0; at < count; ++at) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, static_cast<const std::uint8_t*>(structure) + offset + at * type->size,
                    std::min(type->size, 8U));
        all.push_back(protocol::calls::textOfScalar(*type, bits));
    }
    return fmt::to_string(fmt::join(all, ", "));
}

std::vector<NamedValue> valuesOf(const Type& structure) {
    std::vector<NamedValue> all;
    addValues(all, structure, {});
    return all;
}

std::vector<NamedValue> valuesOf(const FixedState& state, std::size_t colorTargets) {
    std::vector<NamedValue> all;
    const auto offsetOf = [&](const void* part) {
        return std::size_t(static_cast<const char*>(part) - reinterpret_cast<const char*>(&state));
    };
    const auto add = [&](StageId stage, const Type& type, const void* part,
                         const std::string& prefix = "") {
        addValues(all, type, {prefix, nullptr, offsetOf(part), 1, stage});
    };
    const auto addIfThere = [&](StageId stage, const Type& type, const auto& part,
                                const std::string& prefix = "") {
        if (part.sType != 0)
            add(stage, type, &part, prefix);
    };
    add(StageId::IA, typeOf_VkPipelineInputAssemblyStateCreateInfo, &state.assembly);
    for (std::size_t at = 0; at < state.bindings.size(); ++at)
        addIfThere(StageId::IA, typeOf_VkVertexInputBindingDescription2EXT, state.bindings[at],
                   fmt::format("binding[{}].", at));
    for (std::size_t at = 0; at < state.attributes.size(); ++at)
        addIfThere(StageId::IA, typeOf_VkVertexInputAttributeDescription2EXT, state.attributes[at],
                   fmt::format("attribute[{}].", at));
    addIfThere(StageId::HS, typeOf_VkPipelineTessellationStateCreateInfo, state.tessellation);
    for (std::size_t at = 0; at < state.viewing.viewportCount; ++at) {
        add(StageId::RS, typeOf_VkViewport, &state.viewports[at], fmt::format("viewport[{}].", at));
        add(StageId::RS, typeOf_VkRect2D, &state.scissors[at], fmt::format("scissor[{}].", at));
    }
    addIfThere(StageId::RS, typeOf_VkPipelineViewportDepthClipControlCreateInfoEXT,
               state.depthRange);
    addIfThere(StageId::RS, typeOf_VkPipelineRasterizationDepthClipStateCreateInfoEXT, state.clip);
    add(StageId::RS, typeOf_VkPipelineRasterizationStateCreateInfo, &state.raster);
    add(StageId::RS, typeOf_VkPipelineMultisampleStateCreateInfo, &state.multisample);
    all.push_back(
        {"sampleMask", &typeOf_VkSampleMask, offsetOf(&state.sampleMask), 1, StageId::RS});
    add(StageId::OM, typeOf_VkPipelineDepthStencilStateCreateInfo, &state.tests);
    add(StageId::OM, typeOf_VkPipelineColorBlendStateCreateInfo, &state.blending);
    for (std::size_t at = 0; at < std::min(colorTargets, state.attachments.size()); ++at) {
        add(StageId::OM, typeOf_VkPipelineColorBlendAttachmentState, &state.attachments[at],
            fmt::format("attachment[{}].", at));
        all.push_back({fmt::format("attachment[{}].colorWriteEnable", at), &typeOf_VkBool32,
                       offsetOf(&state.colorWriteEnable[at]), 1, StageId::OM});
    }
    // These only repeat a position.
    std::erase_if(all, [&](const NamedValue& one) {
        const auto isIn = [&](const auto& array, std::size_t member) {
            return one.offset - offsetOf(&array) < sizeof array &&
                   (one.offset - offsetOf(&array)) % sizeof array[0] == member;
        };
        return isIn(state.bindings, offsetof(VkVertexInputBindingDescription2EXT, binding)) ||
               isIn(state.attributes, offsetof(VkVertexInputAttributeDescription2EXT, location)) ||
               one.offset == offsetOf(&state.blending.attachmentCount);
    });
    return all;
}

} // namespace stillframe::vk
