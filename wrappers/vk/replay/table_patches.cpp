#include "wrappers/vk/replay/table_patches.h"

#include "player/player_loop.h"

namespace stillframe::vk {
namespace {

std::vector<VkDescriptorType> typesOf(const VkDescriptorSetLayoutCreateInfo& layout,
                                      std::uint32_t at) {
    const auto* lists = findInChain<VkMutableDescriptorTypeCreateInfoEXT>(
        layout.pNext, VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT);
    const VkDescriptorType type = layout.pBindings[at].descriptorType;
    if (type != VK_DESCRIPTOR_TYPE_MUTABLE_EXT || lists == nullptr ||
        at >= lists->mutableDescriptorTypeListCount)
        return {type};
    const VkMutableDescriptorTypeListEXT& list = lists->pMutableDescriptorTypeLists[at];
    return {list.pDescriptorTypes, list.pDescriptorTypes + list.descriptorTypeCount};
}

} // namespace

std::size_t TablePatches::sizeOf(VkDescriptorType type) const {
    const VkPhysicalDeviceDescriptorBufferPropertiesEXT& all = m_gpu.descriptorSizes;
    const bool robust = m_gpu.features.robustBufferAccess != VK_FALSE;
    switch (type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER:
        return all.samplerDescriptorSize;
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
        return all.combinedImageSamplerDescriptorSize;
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
        return all.sampledImageDescriptorSize;
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
        return all.storageImageDescriptorSize;
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
        return all.inputAttachmentDescriptorSize;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
        return robust ? all.robustUniformTexelBufferDescriptorSize
                      : all.uniformTexelBufferDescriptorSize;
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        return robust ? all.robustStorageTexelBufferDescriptorSize
                      : all.storageTexelBufferDescriptorSize;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
        return robust ? all.robustUniformBufferDescriptorSize : all.uniformBufferDescriptorSize;
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
        return robust ? all.robustStorageBufferDescriptorSize : all.storageBufferDescriptorSize;
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR:
        return all.accelerationStructureDescriptorSize;
    default:
        return 0;
    }
}

const TablePatches::Layout& TablePatches::layoutOf(std::uint64_t number) {
    if (const auto known = m_layouts.find(number); known != m_layouts.end())
        return known->second;
    const Key key{VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, number};
    const auto handle = handleOf<VkDescriptorSetLayout>(m_objects(key));
    const auto& info = *m_file.catalog().madeBy<args::CreateDescriptorSetLayout>(key).pCreateInfo;
    if (m_gpu.call.GetDescriptorSetLayoutSizeEXT == nullptr)
        throw Unavailable("this driver has no descriptor buffers");
    Layout layout;
    m_gpu.call.GetDescriptorSetLayoutSizeEXT(m_gpu.handle, handle, &layout.size);
    for (std::uint32_t at = 0; at < info.bindingCount; ++at) {
        Slots slots{.count = info.pBindings[at].descriptorCount,
                    .types = typesOf(info, at),
                    .binding = info.pBindings[at].binding};
        // The longest first, since a short one may be the start of a long one.
        std::ranges::sort(slots.types, std::greater(), [&](auto type) { return sizeOf(type); });
        slots.stride = slots.types.empty() ? 0 : sizeOf(slots.types[0]);
        if (slots.stride == 0 || slots.count == 0)
            continue;
        m_gpu.call.GetDescriptorSetLayoutBindingOffsetEXT(
            m_gpu.handle, handle, info.pBindings[at].binding, &slots.offset);
        layout.bindings.push_back(std::move(slots));
    }
    return m_layouts[number] = std::move(layout);
}

// Empty if what it names cannot be made.
const Bytes& TablePatches::ownDescriptor(std::size_t position) {
    const auto [entry, isNew] = m_descriptors.try_emplace(position);
    if (!isNew)
        return entry->second;
    try {
        Arena arena;
        const auto& plain =
            *static_cast<args::SfDescriptor*>(m_objects.translate(m_file.calls()[position], arena));
        const VkDescriptorImageInfo image{plain.sampler, plain.view, VK_IMAGE_LAYOUT_GENERAL};
        const VkDescriptorAddressInfoEXT texels{VK_STRUCTURE_TYPE_DESCRIPTOR_ADDRESS_INFO_EXT,
                                                nullptr, plain.address, plain.range, plain.format};
        VkDescriptorGetInfoEXT info{VK_STRUCTURE_TYPE_DESCRIPTOR_GET_INFO_EXT, nullptr, plain.type};
        if (plain.type == VK_DESCRIPTOR_TYPE_SAMPLER)
            info.data.pSampler = &plain.sampler;
        else if (takesTexels(plain.type))
            info.data.pUniformTexelBuffer = plain.address != 0 ? &texels : nullptr;
        else if (takesImages(plain.type) && (wordOf(plain.view) != 0 || takesSamplers(plain.type)))
            info.data.pSampledImage = &image;
        entry->second.resize(sizeOf(plain.type));
        m_gpu.call.GetDescriptorEXT(m_gpu.handle, &info, entry->second.size(),
                                    entry->second.data());
    } catch (const Unavailable&) { // NOLINT(bugprone-empty-catch): the capture has warned of it
    }
    return entry->second;
}

// What is no descriptor that the capture knows is not read by a sound program.
void TablePatches::findDescriptors(const Table& table, ByteView bytes, std::size_t position,
                                   const Replace& replace) {
    Found& found = m_found[{table.address, table.of}][position];
    for (const Slots& slots : layoutOf(table.of).bindings) {
        for (std::uint64_t at = 0, offset = slots.offset;
             at < slots.count && offset + slots.stride <= bytes.size();
             ++at, offset += slots.stride) {
            for (const VkDescriptorType type : slots.types) {
                if (const std::optional<std::size_t> made = m_tables.findDescriptor(
                        type, bytes.subspan(offset, sizeOf(type)), position)) {
                    replace(offset, ownDescriptor(*made));
                    found[{slots.binding, at}] = *made;
                    break;
                }
            }
        }
    }
}

const TablePatches::Found& TablePatches::descriptorsIn(const Table& set,
                                                       std::size_t position) const {
    static const Found none;
    const auto readings = m_found.find({set.address, set.of});
    if (readings == m_found.end())
        return none;
    const auto later = readings->second.upper_bound(position);
    return later != readings->second.begin() ? std::prev(later)->second : none;
}

void TablePatches::findGroups(const Table& table, ByteView bytes, const Replace& replace) {
    const Key key{VK_OBJECT_TYPE_PIPELINE, table.of};
    const Bytes& theirs = m_file.catalog()[key].groupHandles;
    const auto count = std::uint32_t(theirs.size() / groupHandleBytes);
    const auto pipeline = handleOf<VkPipeline>(m_objects(key)); // which is not made from itself
    if (count != groupsIn(key, m_file.catalog()))
        throw protocol::WireError(key.name() + " has not as many handles as groups");
    Bytes own(theirs.size());
    check(m_gpu.call.GetRayTracingShaderGroupHandlesKHR(m_gpu.handle, pipeline, 0, count,
                                                        own.size(), own.data()),
          "vkGetRayTracingShaderGroupHandlesKHR");
    std::unordered_map<std::uint64_t, ByteView> ownOf;
    for (std::size_t at = 0; at + groupHandleBytes <= own.size(); at += groupHandleBytes)
        ownOf[digestOf(ByteView(theirs).subspan(at, groupHandleBytes))] =
            ByteView(own).subspan(at, groupHandleBytes);
    const std::uint64_t stride = table.stride != 0 ? table.stride : bytes.size();
    for (std::uint64_t at = 0; at < bytes.size() && bytes.size() - at >= groupHandleBytes;
         at += std::min<std::uint64_t>(stride, bytes.size()))
        if (const auto found = ownOf.find(digestOf(bytes.subspan(at, groupHandleBytes)));
            found != ownOf.end())
            replace(at, found->second);
}

Bytes TablePatches::read(Key buffer, std::uint64_t offset, std::uint64_t size) {
    Bytes all;
    m_work.read(m_objects.buffer(buffer), offset, size, [&](const Contents& part) {
        all.insert(all.end(), part.bytes.begin(), part.bytes.end());
    });
    return all;
}

// With their sizes, and without those that are applied already.
std::vector<Table> TablePatches::directTablesAt(std::size_t position) {
    std::vector<Table> all;
    for (Table table : m_tables.readFrom.at(position)) {
        if (std::ranges::any_of(m_applied, [&](std::size_t earlier) {
                return m_tables.readFrom.at(earlier).contains(table);
            }))
            continue;
        if (table.kind == Table::Kind::Descriptors)
            table.size = layoutOf(table.of).size;
        if (table.kind != Table::Kind::IndirectGroups) {
            all.push_back(table);
            continue;
        }
        const std::optional<BufferPlace> place = m_tables.placeOf(table.address);
        if (!place || place->left < sizeof(VkTraceRaysIndirectCommand2KHR))
            continue;
        const auto rays = protocol::calls::valueAt<VkTraceRaysIndirectCommand2KHR>(
            read(place->buffer, place->offset, sizeof(VkTraceRaysIndirectCommand2KHR)).data());
        const auto add = [&](std::uint64_t address, std::uint64_t size, std::uint64_t stride) {
            all.push_back({Table::Kind::Groups, address, table.of, stride, size});
        };
        add(rays.raygenShaderRecordAddress, rays.raygenShaderRecordSize, 0);
        add(rays.missShaderBindingTableAddress, rays.missShaderBindingTableSize,
            rays.missShaderBindingTableStride);
        add(rays.hitShaderBindingTableAddress, rays.hitShaderBindingTableSize,
            rays.hitShaderBindingTableStride);
        add(rays.callableShaderBindingTableAddress, rays.callableShaderBindingTableSize,
            rays.callableShaderBindingTableStride);
    }
    return all;
}

std::vector<TablePatches::Patch> TablePatches::find(std::size_t position) {
    player::reportActivity("reading the descriptor buffers and the shader binding tables");
    std::vector<std::pair<Table, BufferPlace>> placed;
    std::map<Key, Stretch> stretches;
    for (Table table : directTablesAt(position)) {
        if (const std::optional<BufferPlace> place = m_tables.placeOf(table.address)) {
            table.size = std::min(table.size, place->left);
            placed.emplace_back(table, *place);
            Stretch& stretch = stretches[place->buffer];
            stretch.begin = std::min(stretch.begin, place->offset);
            stretch.end = std::max(stretch.end, place->offset + table.size);
        }
    }
    // Tables may overlap, so each is looked up in what the program wrote.
    for (auto& [buffer, stretch] : stretches) {
        stretch.bytes = read(buffer, stretch.begin, stretch.end - stretch.begin);
        for (const std::size_t earlier : m_applied)
            for (const Patch& patch : m_patches.at(earlier))
                if (patch.buffer == buffer && patch.offset >= stretch.begin &&
                    patch.offset + patch.before.size() <= stretch.end)
                    std::ranges::copy(patch.before, &stretch.bytes[patch.offset - stretch.begin]);
    }
    std::vector<Patch> patches;
    for (const auto& [table, place] : placed) {
        const Stretch& stretch = stretches[place.buffer];
        const ByteView bytes =
            ByteView(stretch.bytes).subspan(place.offset - stretch.begin, table.size);
        const Replace replace = [&, &place = place](std::uint64_t offset, ByteView own) {
            if (const ByteView old = bytes.subspan(offset, own.size()); !own.empty())
                patches.push_back({place.buffer, place.offset + offset,
                                   Bytes(old.begin(), old.end()), Bytes(own.begin(), own.end())});
        };
        if (table.kind == Table::Kind::Descriptors)
            findDescriptors(table, bytes, position, replace);
        else
            findGroups(table, bytes, replace);
    }
    return patches;
}

void TablePatches::apply(std::size_t position) {
    try {
        m_objects.requireSameDriver();
        if (!knows(position))
            m_patches[position] = find(position);
    } catch (const Unavailable&) { // the calls that need it are left out
        m_patches[position] = {};
    }
    for (const Patch& patch : m_patches[position])
        m_work.write(m_objects.buffer(patch.buffer), patch.offset, patch.after);
    m_applied.push_back(position);
    m_work.barrier();
}

void TablePatches::undo() {
    for (const std::size_t position : std::exchange(m_applied, {})) {
        for (const Patch& patch : m_patches[position])
            m_work.write(m_objects.buffer(patch.buffer), patch.offset, patch.before);
        m_work.barrier();
    }
}

} // namespace stillframe::vk
