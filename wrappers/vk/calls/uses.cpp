#include "wrappers/vk/calls/uses.h"

namespace stillframe::vk {
namespace {

Use useOfView(std::uint64_t view, const Catalog& catalog) {
    return {.resource = imageKey(catalog.view(view).image), .view = view};
}

std::optional<Use> useOfDescriptor(const VkWriteDescriptorSet& write, std::uint32_t at,
                                   const Catalog& catalog) {
    const VkDescriptorType type = write.descriptorType;
    if (takesImages(type) && type != VK_DESCRIPTOR_TYPE_SAMPLER &&
        wordOf(write.pImageInfo[at].imageView) != 0)
        return useOfView(wordOf(write.pImageInfo[at].imageView), catalog);
    if (takesBuffers(type) && wordOf(write.pBufferInfo[at].buffer) != 0) {
        const VkDescriptorBufferInfo& info = write.pBufferInfo[at];
        const bool moves = type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
        return Use{.resource = bufferKey(info.buffer),
                   .offset = info.offset,
                   .size = moves ? VK_WHOLE_SIZE : info.range};
    }
    if (!takesTexels(type) || wordOf(write.pTexelBufferView[at]) == 0)
        return std::nullopt;
    const Key key{VK_OBJECT_TYPE_BUFFER_VIEW, wordOf(write.pTexelBufferView[at])};
    const VkBufferViewCreateInfo& view = *catalog.madeBy<args::CreateBufferView>(key).pCreateInfo;
    return Use{.resource = bufferKey(view.buffer), .offset = view.offset, .size = view.range};
}

} // namespace

void addUsesOf(const VkWriteDescriptorSet& write, const Catalog& catalog, std::vector<Use>& into) {
    const VkDescriptorType type = write.descriptorType;
    const bool hasResources = takesImages(type) || takesBuffers(type) || takesTexels(type);
    for (std::uint32_t at = 0; hasResources && at < write.descriptorCount; ++at) {
        if (std::optional<Use> use = useOfDescriptor(write, at, catalog)) {
            use->reads = true;
            use->writes = isStorage(type);
            use->binding = write.dstBinding;
            use->element = write.dstArrayElement + at;
            into.push_back(*use);
        }
    }
}

std::optional<Use> useOf(const args::SfDescriptor& descriptor, const Catalog& catalog) {
    if (wordOf(descriptor.view) == 0)
        return std::nullopt;
    Use use = useOfView(wordOf(descriptor.view), catalog);
    use.reads = true;
    use.writes = isStorage(descriptor.type);
    return use;
}

std::vector<Use> usesOfSet(std::uint64_t set, const Catalog& catalog) {
    const auto& defined = catalog.madeBy<args::SfDefineSet>({VK_OBJECT_TYPE_DESCRIPTOR_SET, set});
    std::vector<Use> uses;
    for (const VkWriteDescriptorSet& write : listOf(defined.pWrites, defined.writeCount))
        addUsesOf(write, catalog, uses);
    return uses;
}

std::uint64_t UseFinder::value(const Member& member, std::uint64_t value) {
    if (member.type->kind != protocol::calls::Kind::Handle || value == 0 ||
        member.has(MemberMark::Untouched))
        return value;
    const std::uint32_t kind = member.type->tag;
    const bool written = member.has(MemberMark::Written);
    if (kind == VK_OBJECT_TYPE_IMAGE || kind == VK_OBJECT_TYPE_BUFFER)
        uses.push_back({{kind, value}, !written, written});
    else if (kind == VK_OBJECT_TYPE_IMAGE_VIEW)
        uses.emplace_back(useOfView(value, m_catalog)).reads = true;
    else if (kind == VK_OBJECT_TYPE_DESCRIPTOR_SET &&
             member.shape != protocol::calls::Shape::Inline)
        sets.push_back(value);
    return value;
}

void UseFinder::decoded(const Type& type, void* structure) {
    const auto noteBarrier = [&](const auto& barrier) {
        if (barrier.oldLayout == VK_IMAGE_LAYOUT_UNDEFINED && wordOf(barrier.image) != 0)
            uses.push_back({.resource = imageKey(barrier.image), .discards = true});
    };
    if (type.tag == VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET)
        addUsesOf(*static_cast<VkWriteDescriptorSet*>(structure), m_catalog, uses);
    else if (type.tag == VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER)
        noteBarrier(*static_cast<VkImageMemoryBarrier*>(structure));
    else if (type.tag == VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2)
        noteBarrier(*static_cast<VkImageMemoryBarrier2*>(structure));
}

// In each of these calls, what is written is named last.
void UseFinder::narrowWrite(std::uint64_t offset, std::uint64_t size) {
    if (!uses.empty() && uses.back().writes)
        std::tie(uses.back().offset, uses.back().size) = std::pair(offset, size);
}

void UseFinder::narrowToRegions(const auto& copy) {
    for (std::uint32_t at = 0; at < copy.regionCount; ++at) {
        if (at != 0)
            uses.push_back(uses.back());
        narrowWrite(copy.pRegions[at].dstOffset, copy.pRegions[at].size);
    }
}

void UseFinder::finish(const Command& command, const void* arguments) {
    if (command.has(Trait::BeginsPass)) {
        for (const Pass::Attachment& one : m_catalog.passBegunBy(command, arguments).attachments) {
            Use& use = uses.emplace_back(useOfView(one.view, m_catalog));
            use.reads = one.loads;
            use.writes = true;
            use.discards = !one.loads;
            use.drops = !one.stores;
        }
    } else if (command.base == args::CmdCopyBuffer::entry) {
        if (const auto& copy = *static_cast<const args::CmdCopyBuffer*>(arguments);
            wordOf(copy.dstBuffer) != 0)
            narrowToRegions(copy);
    } else if (command.base == args::CmdCopyBuffer2::entry) {
        if (const auto& copy =
                *static_cast<const args::CmdCopyBuffer2*>(arguments)->pCopyBufferInfo;
            wordOf(copy.dstBuffer) != 0)
            narrowToRegions(copy);
    } else if (command.base == args::CmdUpdateBuffer::entry) {
        const auto& update = *static_cast<const args::CmdUpdateBuffer*>(arguments);
        narrowWrite(update.dstOffset, update.dataSize);
    } else if (command.base == args::CmdFillBuffer::entry) {
        const auto& fill = *static_cast<const args::CmdFillBuffer*>(arguments);
        narrowWrite(fill.dstOffset, fill.size);
    }
}

} // namespace stillframe::vk
