#include "wrappers/vk/capture/tracking/descriptors.h"

namespace stillframe::vk {
namespace {

using Binding = SetLayout::Binding;
using Descriptor = DescriptorSet::Descriptor;
using protocol::calls::valueAt;

bool isInline(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
}

bool isStructure(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
}

std::uint32_t countIn(const DescriptorSet& set, const Binding& binding) {
    return binding.variable ? std::min(binding.count, set.variableCount) : binding.count;
}

// An update that passes the end of a binding runs on into the next.
class Cursor {
public:
    Cursor(const DescriptorSet& set, std::uint32_t binding, std::uint32_t element)
        : m_set(set), m_element(element),
          m_binding(std::ranges::lower_bound(set.layout->bindings, binding, {}, &Binding::number)) {
    }

    // The position of the next, if there is one.
    std::optional<std::size_t> next() {
        const auto end = m_set.layout->bindings.end();
        for (; m_binding != end && m_element >= countIn(m_set, *m_binding); ++m_binding)
            m_element -= countIn(m_set, *m_binding);
        return m_binding == end ? std::nullopt : std::optional(m_binding->first + m_element++);
    }
    bool isInInlineBlock() const { return isInline(m_binding->type); }

private:
    const DescriptorSet& m_set;
    std::uint32_t m_element;
    std::vector<Binding>::const_iterator m_binding;
};

// It is made if it is not there yet.
template <class Item>
Item& itemAt(std::vector<Item>& all, std::size_t position) {
    all.resize(std::max(all.size(), position + 1));
    return all[position];
}

Descriptor descriptorIn(const VkWriteDescriptorSet& write, std::uint32_t at) {
    if (takesImages(write.descriptorType)) {
        const VkDescriptorImageInfo& image = write.pImageInfo[at];
        return {wordOf(image.imageView), wordOf(image.sampler), std::uint32_t(image.imageLayout)};
    }
    if (takesBuffers(write.descriptorType)) {
        const VkDescriptorBufferInfo& buffer = write.pBufferInfo[at];
        return {wordOf(buffer.buffer), buffer.offset, buffer.range};
    }
    if (const auto* structures = findInChain<VkWriteDescriptorSetAccelerationStructureKHR>(
            write.pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR))
        return {wordOf(structures->pAccelerationStructures[at])};
    return {takesTexels(write.descriptorType) ? wordOf(write.pTexelBufferView[at]) : 0};
}

void apply(const Device& device, DescriptorSet& set, const VkWriteDescriptorSet& write) {
    const auto* block = findInChain<VkWriteDescriptorSetInlineUniformBlock>(
        write.pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
    Cursor cursor(set, write.dstBinding, write.dstArrayElement);
    for (std::uint32_t at = 0; at < write.descriptorCount; ++at) {
        const std::optional<std::size_t> position = cursor.next();
        if (!position)
            break;
        if (block != nullptr) {
            itemAt(set.inlineBytes, *position) = static_cast<const std::uint8_t*>(block->pData)[at];
            continue;
        }
        Descriptor& descriptor = itemAt(set.descriptors, *position) = descriptorIn(write, at);
        descriptor.serial = device.serial;
        descriptor.type = write.descriptorType;
    }
    set.isNumbered = false;
}

void apply(DescriptorSet& from, DescriptorSet& into, const VkCopyDescriptorSet& copy) {
    Cursor reading(from, copy.srcBinding, copy.srcArrayElement);
    Cursor writing(into, copy.dstBinding, copy.dstArrayElement);
    for (std::uint32_t at = 0; at < copy.descriptorCount; ++at) {
        const auto source = reading.next();
        const auto place = writing.next();
        if (!source || !place)
            break;
        if (reading.isInInlineBlock()) {
            const std::uint8_t byte = itemAt(from.inlineBytes, *source);
            itemAt(into.inlineBytes, *place) = byte;
        } else {
            const Descriptor descriptor = itemAt(from.descriptors, *source);
            itemAt(into.descriptors, *place) = descriptor;
        }
    }
    into.isNumbered = false;
}

template <class Info>
const Info* gather(const std::uint8_t* data, const VkDescriptorUpdateTemplateEntry& entry,
                   Arena& arena) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): it may be a handle
    auto* all = static_cast<Info*>(arena.take(entry.descriptorCount * sizeof(Info)));
    for (std::uint32_t at = 0; at < entry.descriptorCount; ++at)
        all[at] = valueAt<Info>(data + at * entry.stride);
    return all;
}

const void* inlineBlock(const void* data, std::uint32_t size, Arena& arena) {
    const VkWriteDescriptorSetInlineUniformBlock block{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, nullptr, size, data};
    return arena.copyOf(&block);
}

const void* structureList(const VkAccelerationStructureKHR* all, std::uint32_t count,
                          Arena& arena) {
    const VkWriteDescriptorSetAccelerationStructureKHR list{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, count, all};
    return arena.copyOf(&list);
}

// False if it names an object that is gone.
bool fill(VkWriteDescriptorSet& write, const Device& device, const Descriptor& one, bool hasSampler,
          Arena& arena) {
    const auto lives = [&](VkObjectType kind, std::uint64_t handle) {
        const std::shared_ptr<Object> object = device.find(kind, handle);
        // A view outlives its image only in name.
        return handle == 0 || (object && object->serial <= one.serial &&
                               (kind == VK_OBJECT_TYPE_SAMPLER ||
                                std::ranges::all_of(object->needs, &Object::alive)));
    };
    if (takesBuffers(one.type)) {
        const VkDescriptorBufferInfo info{handleOf<VkBuffer>(one.resource), one.sampler, one.range};
        write.pBufferInfo = arena.copyOf(&info);
        return lives(VK_OBJECT_TYPE_BUFFER, one.resource);
    }
    if (takesTexels(one.type)) {
        const auto view = handleOf<VkBufferView>(one.resource);
        write.pTexelBufferView = arena.copyOf(&view);
        return lives(VK_OBJECT_TYPE_BUFFER_VIEW, one.resource);
    }
    if (isStructure(one.type)) {
        const auto structure = handleOf<VkAccelerationStructureKHR>(one.resource);
        write.pNext = structureList(arena.copyOf(&structure), 1, arena);
        return lives(VK_OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR, one.resource);
    }
    const bool onlySampler = one.type == VK_DESCRIPTOR_TYPE_SAMPLER;
    const std::uint64_t sampler = takesSamplers(one.type) && !hasSampler ? one.sampler : 0;
    const std::uint64_t view = onlySampler ? 0 : one.resource;
    const VkDescriptorImageInfo info{handleOf<VkSampler>(sampler), handleOf<VkImageView>(view),
                                     VkImageLayout(onlySampler ? 0 : one.range)};
    write.pImageInfo = arena.copyOf(&info);
    return lives(VK_OBJECT_TYPE_SAMPLER, sampler) && lives(VK_OBJECT_TYPE_IMAGE_VIEW, view) &&
           !(onlySampler && hasSampler);
}

} // namespace

void describeLayout(SetLayout& layout, const VkDescriptorSetLayoutCreateInfo& info) {
    const auto* flags = findInChain<VkDescriptorSetLayoutBindingFlagsCreateInfo>(
        info.pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    for (std::uint32_t at = 0; at < info.bindingCount; ++at) {
        const VkDescriptorSetLayoutBinding& one = info.pBindings[at];
        layout.bindings.push_back(
            {one.binding, one.descriptorType, one.descriptorCount,
             takesSamplers(one.descriptorType) && one.pImmutableSamplers != nullptr,
             flags != nullptr && at < flags->bindingCount &&
                 (flags->pBindingFlags[at] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT) !=
                     0});
    }
    std::ranges::sort(layout.bindings, {}, &Binding::number);
    std::array<std::uint32_t, 2> used{};
    for (Binding& binding : layout.bindings)
        binding.first = std::exchange(used[isInline(binding.type)],
                                      used[isInline(binding.type)] + binding.count);
}

void allocateSets(Device& device, const args::AllocateDescriptorSets& call) {
    const VkDescriptorSetAllocateInfo& info = *call.pAllocateInfo;
    const auto* counts = findInChain<VkDescriptorSetVariableDescriptorCountAllocateInfo>(
        info.pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
    const auto pool = device.find<Pool>(VK_OBJECT_TYPE_DESCRIPTOR_POOL, info.descriptorPool);
    for (std::uint32_t at = 0; at < info.descriptorSetCount; ++at) {
        const auto set = std::make_shared<DescriptorSet>();
        set->layout =
            device.find<SetLayout>(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, info.pSetLayouts[at]);
        set->pool = pool;
        set->isNumbered = true;
        if (counts != nullptr && at < counts->descriptorSetCount)
            set->variableCount = counts->pDescriptorCounts[at];
        const std::uint64_t handle = wordOf(call.pDescriptorSets[at]);
        if (pool && set->layout && device.add(VK_OBJECT_TYPE_DESCRIPTOR_SET, handle, set))
            pool->members.insert(handle);
    }
}

void updateSets(Device& device, const args::UpdateDescriptorSets& call) {
    const auto setOf = [&](VkDescriptorSet set) {
        return device.find<DescriptorSet>(VK_OBJECT_TYPE_DESCRIPTOR_SET, set);
    };
    for (const auto& write : listOf(call.pDescriptorWrites, call.descriptorWriteCount))
        if (const auto set = setOf(write.dstSet))
            apply(device, *set, write);
    for (const auto& copy : listOf(call.pDescriptorCopies, call.descriptorCopyCount))
        if (const auto from = setOf(copy.srcSet), into = setOf(copy.dstSet); from && into)
            apply(*from, *into, copy);
}

std::span<VkWriteDescriptorSet> writesOf(const UpdateTemplate& pattern, const void* data,
                                         VkDescriptorSet set, Arena& arena) {
    const std::span writes(static_cast<VkWriteDescriptorSet*>(
                               arena.take(pattern.entries.size() * sizeof(VkWriteDescriptorSet))),
                           pattern.entries.size());
    for (std::size_t at = 0; at < writes.size(); ++at) {
        const VkDescriptorUpdateTemplateEntry& entry = pattern.entries[at];
        const auto* first = static_cast<const std::uint8_t*>(data) + entry.offset;
        VkWriteDescriptorSet& write = writes[at] = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                                    nullptr,
                                                    set,
                                                    entry.dstBinding,
                                                    entry.dstArrayElement,
                                                    entry.descriptorCount,
                                                    entry.descriptorType};
        if (takesImages(entry.descriptorType))
            write.pImageInfo = gather<VkDescriptorImageInfo>(first, entry, arena);
        else if (takesBuffers(entry.descriptorType))
            write.pBufferInfo = gather<VkDescriptorBufferInfo>(first, entry, arena);
        else if (takesTexels(entry.descriptorType))
            write.pTexelBufferView = gather<VkBufferView>(first, entry, arena);
        else if (isInline(entry.descriptorType))
            write.pNext = inlineBlock(first, entry.descriptorCount, arena);
        else if (isStructure(entry.descriptorType))
            write.pNext = structureList(gather<VkAccelerationStructureKHR>(first, entry, arena),
                                        entry.descriptorCount, arena);
    }
    return writes;
}

args::SfDefineSet contentsOf(const Device& device, const DescriptorSet& set, Arena& arena,
                             std::string& whyMissing) {
    std::vector<VkWriteDescriptorSet> writes;
    for (const Binding& binding : set.layout->bindings) {
        const std::size_t held =
            isInline(binding.type) ? set.inlineBytes.size() : set.descriptors.size();
        const auto count = std::uint32_t(std::min<std::size_t>(
            countIn(set, binding), held - std::min<std::size_t>(held, binding.first)));
        const VkWriteDescriptorSet start{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstBinding = binding.number,
                                         .descriptorCount = count,
                                         .descriptorType = binding.type};
        if (isInline(binding.type) && count != 0)
            writes.emplace_back(start).pNext =
                inlineBlock(&set.inlineBytes[binding.first], count, arena);
        for (std::uint32_t at = 0; at < count && !isInline(binding.type); ++at) {
            const Descriptor& one = set.descriptors[binding.first + at];
            VkWriteDescriptorSet write = start;
            write.dstArrayElement = at;
            write.descriptorCount = 1;
            write.descriptorType = one.type;
            if (one.serial == 0)
                continue;
            if (!takesImages(one.type) && !takesBuffers(one.type) && !takesTexels(one.type) &&
                !isStructure(one.type))
                whyMissing = "it holds a sort of descriptor that is not captured";
            else if (fill(write, device, one, binding.hasSamplers, arena))
                writes.push_back(write);
        }
    }
    return {handleOf<VkDescriptorSetLayout>(set.layout->handle), set.variableCount,
            std::uint32_t(writes.size()), arena.copyOf(writes.data(), writes.size())};
}

} // namespace stillframe::vk
