#include "wrappers/vk/replay/bound_sets.h"

#include "wrappers/vk/calls/arguments.h"

namespace stillframe::vk {
namespace {

template <class Call>
SetBinding read(const Call& call) {
    SetBinding binding{.layout = call.layout};
    if constexpr (requires { call.stageFlags; })
        binding.points = bindPointsOf(call.stageFlags);
    else
        binding.points = {call.pipelineBindPoint};
    if constexpr (requires { call.pDescriptorWrites; }) {
        binding.first = call.set;
        binding.pushed = listOf(call.pDescriptorWrites, call.descriptorWriteCount);
    } else if constexpr (requires { call.pDescriptorSets; }) {
        binding.first = call.firstSet;
        binding.sets = listOf(call.pDescriptorSets, call.descriptorSetCount);
        binding.dynamicOffsets = listOf(call.pDynamicOffsets, call.dynamicOffsetCount);
    } else {
        binding.first = call.firstSet;
        binding.buffers = listOf(call.pBufferIndices, call.setCount);
        binding.offsets = call.pOffsets;
    }
    return binding;
}

} // namespace

SetBinding setBindingOf(const Command& command, const void* arguments) {
    switch (command.base) {
    case args::CmdBindDescriptorSets::entry:
        return read(as<args::CmdBindDescriptorSets>(arguments));
    case args::CmdPushDescriptorSetKHR::entry:
        return read(as<args::CmdPushDescriptorSetKHR>(arguments));
    case args::CmdSetDescriptorBufferOffsetsEXT::entry:
        return read(as<args::CmdSetDescriptorBufferOffsetsEXT>(arguments));
#ifdef VK_KHR_maintenance6
    case args::CmdBindDescriptorSets2KHR::entry:
        return read(*as<args::CmdBindDescriptorSets2KHR>(arguments).pBindDescriptorSetsInfo);
    case args::CmdPushDescriptorSet2KHR::entry:
        return read(*as<args::CmdPushDescriptorSet2KHR>(arguments).pPushDescriptorSetInfo);
    case args::CmdSetDescriptorBufferOffsets2EXT::entry:
        return read(*as<args::CmdSetDescriptorBufferOffsets2EXT>(arguments)
                         .pSetDescriptorBufferOffsetsInfo);
#endif
    default:
        return {};
    }
}

} // namespace stillframe::vk
