#include "wrappers/vk/replay/tables.h"

#include "wrappers/vk/contents/pieces.h"
#include "wrappers/vk/replay/bound_sets.h"

namespace stillframe::vk {

std::uint64_t groupsIn(Key pipeline, const Catalog& catalog) {
    const auto& info = *catalog.madeBy<args::CreateRayTracingPipelinesKHR>(pipeline).pCreateInfos;
    std::uint64_t groups = info.groupCount;
    if (const VkPipelineLibraryCreateInfoKHR* parts = info.pLibraryInfo)
        for (VkPipeline part : listOf(parts->pLibraries, parts->libraryCount))
            groups += groupsIn({VK_OBJECT_TYPE_PIPELINE, wordOf(part)}, catalog);
    return groups;
}

Tables::Tables(const Catalog& catalog) : m_catalog(catalog) {
    for (const auto& [key, definition] : catalog.all()) {
        if (key.kind != VK_OBJECT_TYPE_BUFFER || definition.address == 0 || definition.call.empty())
            continue;
        m_addressed.emplace(definition.address, &definition);
        if ((usageOf(catalog.buffer(key)) &
             VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR) != 0)
            opaque.insert(key);
    }
}

std::optional<BufferPlace> Tables::placeOf(std::uint64_t address) const {
    for (auto next = m_addressed.upper_bound(address); next != m_addressed.begin();) {
        const Definition& buffer = *(--next)->second;
        if (const std::uint64_t offset = address - buffer.address; offset < buffer.size)
            return BufferPlace{buffer.key, offset, buffer.size - offset};
    }
    return std::nullopt;
}

std::optional<std::size_t> Tables::findDescriptor(VkDescriptorType type, ByteView bytes,
                                                  std::size_t position) const {
    const auto found = m_descriptors.find({type, digestOf(bytes)});
    if (found == m_descriptors.end())
        return std::nullopt;
    const auto later = std::ranges::lower_bound(found->second, position);
    return later != found->second.begin() ? std::optional(*(later - 1)) : std::nullopt;
}

void Tables::addOpaque(std::uint64_t address) {
    if (const std::optional<BufferPlace> place = placeOf(address))
        opaque.insert(place->buffer);
}

void Tables::followSets(const Command& command, const void* arguments) {
    if (command.base == args::CmdBindDescriptorBuffersEXT::entry) {
        const auto& call = *static_cast<const args::CmdBindDescriptorBuffersEXT*>(arguments);
        m_descriptorBuffers.clear();
        for (const auto& one : listOf(call.pBindingInfos, call.bufferCount))
            m_descriptorBuffers.push_back(one.address);
        return;
    }
    if (m_descriptorBuffers.empty())
        return;
    const SetBinding binding = setBindingOf(command, arguments);
    for (std::uint32_t at = 0; at < binding.buffers.size(); ++at) {
        const VkPipelineLayoutCreateInfo& layout =
            *m_catalog
                 .madeBy<args::CreatePipelineLayout>(
                     {VK_OBJECT_TYPE_PIPELINE_LAYOUT, wordOf(binding.layout)})
                 .pCreateInfo;
        const std::uint32_t set = binding.first + at;
        if (set >= layout.setLayoutCount || binding.buffers[at] >= m_descriptorBuffers.size())
            throw protocol::WireError("a set lies in no descriptor buffer");
        for (const VkPipelineBindPoint point : binding.points)
            m_sets[point][set] = {Table::Kind::Descriptors,
                                  m_descriptorBuffers[binding.buffers[at]] + binding.offsets[at],
                                  wordOf(layout.pSetLayouts[set])};
    }
}

void Tables::followRays(const Command& command, const void* arguments, std::size_t position,
                        std::uint64_t pipeline) {
    const auto addScratch = [&](const auto* call) {
        for (const auto& build : listOf(call->pInfos, call->infoCount))
            addOpaque(build.scratchData.deviceAddress);
    };
    const auto addRegions = [&](const auto* call) {
        for (const auto* one : {call->pRaygenShaderBindingTable, call->pMissShaderBindingTable,
                                call->pHitShaderBindingTable, call->pCallableShaderBindingTable})
            readFrom[position].insert(
                {Table::Kind::Groups, one->deviceAddress, pipeline, one->stride, one->size});
    };
    switch (command.base) {
    case args::CmdBuildAccelerationStructuresKHR::entry:
        return addScratch(static_cast<const args::CmdBuildAccelerationStructuresKHR*>(arguments));
    case args::CmdBuildAccelerationStructuresIndirectKHR::entry:
        return addScratch(
            static_cast<const args::CmdBuildAccelerationStructuresIndirectKHR*>(arguments));
    case args::CmdCopyAccelerationStructureToMemoryKHR::entry:
        return addOpaque(
            static_cast<const args::CmdCopyAccelerationStructureToMemoryKHR*>(arguments)
                ->pInfo->dst.deviceAddress);
    case args::CmdTraceRaysKHR::entry:
        return addRegions(static_cast<const args::CmdTraceRaysKHR*>(arguments));
    case args::CmdTraceRaysIndirectKHR::entry:
        return addRegions(static_cast<const args::CmdTraceRaysIndirectKHR*>(arguments));
    case args::CmdTraceRaysIndirect2KHR::entry:
        readFrom[position].insert(
            {Table::Kind::IndirectGroups,
             static_cast<const args::CmdTraceRaysIndirect2KHR*>(arguments)->indirectDeviceAddress,
             pipeline});
        return;
    default:
        return;
    }
}

void Tables::follow(const Command& command, const void* arguments, std::span<const Use> uses,
                    std::size_t position, std::size_t start, std::uint64_t pipeline) {
    if (command.base == args::SfDescriptor::entry) {
        const auto& one = *static_cast<const args::SfDescriptor*>(arguments);
        m_descriptors[{one.type, digestOf({static_cast<const std::uint8_t*>(one.pData), one.size})}]
            .push_back(position);
    } else if (command.base == args::SfEndSubmit::entry) {
        m_descriptorBuffers.clear();
        m_sets.clear();
    } else if (command.has(Trait::SetsState)) {
        followSets(command, arguments);
    } else if (const std::optional<VkPipelineBindPoint> point = command.bindPoint()) {
        for (const auto& [set, table] : m_sets[*point])
            readFrom[start].insert(setsOf[position][set] = table);
    } else if (!m_descriptorBuffers.empty() && start == position &&
               std::ranges::any_of(uses, [&](const Use& use) {
                   return use.writes && use.resource.kind == VK_OBJECT_TYPE_BUFFER &&
                          use.resource.number != 0 && m_catalog[use.resource].address != 0;
               })) {
        writtenAt.insert(position);
    }
    followRays(command, arguments, position, pipeline);
}

} // namespace stillframe::vk
