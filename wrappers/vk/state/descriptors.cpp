#include "wrappers/vk/state/descriptors.h"

namespace stillframe::vk {
namespace {

bool isDynamic(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

Descriptor descriptorOf(const VkWriteDescriptorSet& write, std::uint32_t at, std::uint32_t moved,
                        const Catalog& catalog) {
    Descriptor one{write.descriptorType};
    if (takesImages(one.type)) {
        const VkDescriptorImageInfo& info = write.pImageInfo[at];
        one.sampler = takesSamplers(one.type) ? wordOf(info.sampler) : 0;
        one.view = one.type != VK_DESCRIPTOR_TYPE_SAMPLER ? wordOf(info.imageView) : 0;
        one.image = one.view != 0 ? imageKey(catalog.view(one.view).image) : Key();
        one.layout = info.imageLayout;
    } else if (takesBuffers(one.type)) {
        const VkDescriptorBufferInfo& info = write.pBufferInfo[at];
        one.range =
            BufferRange::within(catalog, bufferKey(info.buffer), info.offset + moved, info.range);
    } else if (takesTexels(one.type) && wordOf(write.pTexelBufferView[at]) != 0) {
        const auto& view =
            *catalog
                 .madeBy<args::CreateBufferView>(
                     {VK_OBJECT_TYPE_BUFFER_VIEW, wordOf(write.pTexelBufferView[at])})
                 .pCreateInfo;
        one.range = BufferRange::within(catalog, bufferKey(view.buffer), view.offset, view.range);
    }
    return one;
}

void addInlined(Descriptor& into, const VkWriteDescriptorSet& write) {
    constexpr std::size_t most = 1 << 20;
    const auto* block = findInChain<VkWriteDescriptorSetInlineUniformBlock>(
        write.pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
    into.type = write.descriptorType;
    if (block == nullptr || write.dstArrayElement > most)
        return;
    into.inlined.resize(
        std::max(into.inlined.size(), std::size_t(write.dstArrayElement) + block->dataSize));
    std::copy_n(static_cast<const std::uint8_t*>(block->pData), block->dataSize,
                into.inlined.begin() + write.dstArrayElement);
}

} // namespace

BufferRange BufferRange::within(const Catalog& catalog, Key buffer, std::uint64_t offset,
                                std::uint64_t size) {
    if (buffer.number == 0)
        return {};
    const std::uint64_t all = catalog.buffer(buffer).size;
    return {buffer, offset, std::min(size, all - std::min(offset, all))};
}

void BoundSets::bind(const SetBinding& binding, const Catalog& catalog) {
    for (std::uint32_t at = 0; at < binding.buffers.size(); ++at)
        m_sets[binding.first + at] = {.inBuffer = true};
    if (!binding.pushed.empty()) {
        const VkPipelineLayoutCreateInfo& layout = pipelineLayoutOf(catalog, binding.layout);
        Set& set = m_sets[binding.first];
        if (!set.pushed)
            set = {.pushed = true};
        if (binding.first < layout.setLayoutCount)
            set.layout = &setLayoutOf(catalog, layout.pSetLayouts[binding.first]);
        set.writes.push_back(binding.pushed);
    }
    std::span<const std::uint32_t> offsets = binding.dynamicOffsets;
    for (std::uint32_t at = 0; at < binding.sets.size(); ++at) {
        Set& set = m_sets[binding.first + at] = {};
        if (wordOf(binding.sets[at]) == 0)
            continue;
        const auto& defined = catalog.madeBy<args::SfDefineSet>(
            {VK_OBJECT_TYPE_DESCRIPTOR_SET, wordOf(binding.sets[at])});
        set.layout = &setLayoutOf(catalog, defined.layout);
        set.writes = {listOf(defined.pWrites, defined.writeCount)};
        std::map<std::uint32_t, std::size_t> counts;
        for (const auto& one : listOf(set.layout->pBindings, set.layout->bindingCount))
            if (isDynamic(one.descriptorType))
                counts[one.binding] = one.descriptorCount;
        for (const auto& [number, count] : counts) {
            set.dynamicOffsets[number] = offsets.first(std::min(count, offsets.size()));
            offsets = offsets.subspan(set.dynamicOffsets[number].size());
        }
    }
}

Descriptors BoundSets::at(std::uint32_t number, std::uint32_t binding,
                          const Catalog& catalog) const {
    Descriptors all;
    const auto found = m_sets.find(number);
    if (found != m_sets.end() && found->second.loose.contains(binding))
        return found->second.loose.at(binding);
    if (found == m_sets.end() || found->second.layout == nullptr)
        return all;
    const Set& set = found->second;
    const auto offsets = set.dynamicOffsets.contains(binding) ? set.dynamicOffsets.at(binding)
                                                              : std::span<const std::uint32_t>();
    for (const auto& some : set.writes) {
        for (const VkWriteDescriptorSet& write : some) {
            if (write.dstBinding != binding)
                continue;
            const VkDescriptorType type = write.descriptorType;
            if (type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
                addInlined(all[0], write);
            else if (!takesImages(type) && !takesBuffers(type) && !takesTexels(type))
                all[write.dstArrayElement] = {type};
            else
                for (std::uint32_t at = 0, element = write.dstArrayElement;
                     at < write.descriptorCount; ++at, ++element)
                    all[element] = descriptorOf(
                        write, at, element < offsets.size() ? offsets[element] : 0, catalog);
        }
    }
    for (const auto& one : listOf(set.layout->pBindings, set.layout->bindingCount))
        for (std::uint32_t at = 0; one.binding == binding && one.pImmutableSamplers != nullptr &&
                                   at < one.descriptorCount;
             ++at)
            all.try_emplace(at, Descriptor{one.descriptorType}).first->second.sampler =
                wordOf(one.pImmutableSamplers[at]);
    return all;
}

std::set<std::pair<std::uint32_t, std::uint32_t>> BoundSets::written() const {
    std::set<std::pair<std::uint32_t, std::uint32_t>> all;
    for (const auto& [number, set] : m_sets) {
        for (const auto& some : set.writes)
            for (const VkWriteDescriptorSet& write : some)
                all.emplace(number, write.dstBinding);
        for (const auto& [binding, held] : set.loose)
            all.emplace(number, binding);
    }
    return all;
}

} // namespace stillframe::vk
