#include "wrappers/vk/replay/placement.h"

#include "base/os/file.h"

namespace stillframe::vk {
namespace {

// As coarse as any system's pages, and any driver's rule for importing them.
constexpr std::uint64_t pageBytes = 64 << 10;

// What lies in one allocation of the replay's.
struct Group {
    std::vector<Unplaced> all;
    std::vector<std::uint64_t> offsets; // of each
    std::optional<std::uint64_t> address;
    std::uint64_t size = 0; // as the program allocated it
};

// Memory that is freed within the capture leaves its address to a later one. The two are never in
// use at once, so they share an allocation.
void joinOverlapping(std::vector<Group>& groups) {
    std::ranges::stable_sort(groups, {}, &Group::address);
    std::vector<Group> joined;
    for (Group& group : groups) {
        const std::uint64_t shift =
            joined.empty() ? 0 : group.address.value_or(0) - joined.back().address.value_or(0);
        if (joined.empty() || !joined.back().address || shift >= joined.back().size) {
            joined.push_back(std::move(group));
            continue;
        }
        Group& first = joined.back();
        first.size = std::max(first.size, shift + group.size);
        for (std::size_t at = 0; at < group.all.size(); ++at) {
            first.all.push_back(group.all[at]);
            first.offsets.push_back(shift + group.offsets[at]);
        }
    }
    groups = std::move(joined);
}

class Placer {
public:
    Placer(const Gpu& gpu, const Catalog& catalog) : m_gpu(gpu), m_catalog(catalog) {}

    void placeAlone(const Unplaced& one) {
        const VkMemoryAllocateFlagsInfo flags = flagsFor({&one, 1}, false);
        bind(one,
             m_gpu.allocate(needsOf(one), flagsOfMemory(one), flags.flags != 0 ? &flags : nullptr),
             0);
    }

    // False if they cannot have their address.
    bool placeAt(const Group& group, std::uint64_t address) {
        const VkMemoryRequirements needs = needsOf(group);
        if (needs.memoryTypeBits == 0)
            return false;
        const auto [memory, start] = allocateAt(group, needs, address);
        if (wordOf(memory) != 0)
            bind(group, memory, start);
        return wordOf(memory) != 0;
    }

    void placeAnywhere(const Group& group) {
        const VkMemoryRequirements needs = needsOf(group);
        if (needs.memoryTypeBits == 0) {
            for (const Unplaced& one : group.all)
                placeAlone(one);
            return;
        }
        const VkMemoryAllocateFlagsInfo flags = flagsFor(group.all, false);
        bind(
            group,
            m_gpu.allocate(needs, flagsOfMemory(group.all[0]), flags.flags != 0 ? &flags : nullptr),
            0);
    }

    bool hasItsAddress(const Unplaced& one) const {
        const auto ask = reinterpret_cast<PFN_vkGetBufferDeviceAddress>(
            either(m_gpu.call.GetBufferDeviceAddressKHR, m_gpu.call.GetBufferDeviceAddress));
        const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                             handleOf<VkBuffer>(one.handle)};
        return one.definition->address == 0 ||
               (ask != nullptr && ask(m_gpu.handle, &info) == one.definition->address);
    }

private:
    static bool isBuffer(const Unplaced& one) {
        return one.definition->key.kind == VK_OBJECT_TYPE_BUFFER;
    }

    const Definition& memoryOf(const Unplaced& one) const {
        return m_catalog[{VK_OBJECT_TYPE_DEVICE_MEMORY, one.definition->memory}];
    }
    VkMemoryPropertyFlags flagsOfMemory(const Unplaced& one) const {
        return one.definition->memory == 0
                   ? VkMemoryPropertyFlags(VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)
                   : memoryOf(one).memoryFlags & ~VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT;
    }

    VkMemoryRequirements needsOf(const Unplaced& one) const {
        VkMemoryRequirements needs{};
        if (isBuffer(one))
            m_gpu.call.GetBufferMemoryRequirements(m_gpu.handle, handleOf<VkBuffer>(one.handle),
                                                   &needs);
        else
            m_gpu.call.GetImageMemoryRequirements(m_gpu.handle, handleOf<VkImage>(one.handle),
                                                  &needs);
        return needs;
    }

    VkMemoryRequirements needsOf(const Group& group) const {
        VkMemoryRequirements needs{0, 1, UINT32_MAX};
        for (std::size_t at = 0; at < group.all.size(); ++at) {
            const VkMemoryRequirements own = needsOf(group.all[at]);
            const std::uint64_t offset = group.offsets[at];
            needs = {std::max(needs.size, offset + own.size),
                     std::max(needs.alignment, own.alignment),
                     offset % own.alignment == 0 ? needs.memoryTypeBits & own.memoryTypeBits : 0};
        }
        return needs;
    }

    void bind(const Group& group, VkDeviceMemory memory, std::uint64_t start) const {
        for (std::size_t at = 0; at < group.all.size(); ++at)
            bind(group.all[at], memory, start + group.offsets[at]);
    }

    void bind(const Unplaced& one, VkDeviceMemory memory, std::uint64_t offset) const {
        check(isBuffer(one) ? m_gpu.call.BindBufferMemory(
                                  m_gpu.handle, handleOf<VkBuffer>(one.handle), memory, offset)
                            : m_gpu.call.BindImageMemory(
                                  m_gpu.handle, handleOf<VkImage>(one.handle), memory, offset),
              "binding the memory of " + one.definition->key.name());
    }

    VkMemoryAllocateFlagsInfo flagsFor(std::span<const Unplaced> all, bool repeats) const {
        VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO};
        for (const Unplaced& one : all) {
            if (one.definition->address != 0 ||
                (isBuffer(one) && (usageOf(m_catalog.buffer(one.definition->key)) &
                                   VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0))
                flags.flags |= VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
            if (repeats || (m_gpu.repeatsAddresses && one.definition->address != 0))
                flags.flags |= VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT;
        }
        return flags;
    }

    // Allocations of the program's may have shared a page.
    bool mapPages(std::uint64_t first, std::uint64_t end) {
        for (std::uint64_t at = first; at < end;) {
            const auto next = m_mapped.upper_bound(at);
            if (next != m_mapped.end() && next->second <= at) {
                at = next->first;
                continue;
            }
            const std::uint64_t upTo = next == m_mapped.end() ? end : std::min(end, next->second);
            if (!os::mapAt(at, upTo - at))
                return false;
            m_mapped[upTo] = std::exchange(at, upTo);
        }
        return true;
    }

    // The memory, or null; and where the program's starts in it. To a driver that runs on the
    // processor an address is a pointer, so the same pages will do.
    std::pair<VkDeviceMemory, std::uint64_t>
    allocateAt(const Group& group, VkMemoryRequirements needs, std::uint64_t address) try {
        const std::vector<Unplaced>& all = group.all;
        const Definition& original = memoryOf(all[0]);
        VkMemoryAllocateFlagsInfo flags = flagsFor(all, m_gpu.repeatsAddresses);
        if (m_gpu.repeatsAddresses) {
            const VkMemoryOpaqueCaptureAddressAllocateInfo opaque{
                VK_STRUCTURE_TYPE_MEMORY_OPAQUE_CAPTURE_ADDRESS_ALLOCATE_INFO, &flags,
                m_gpu.isTheCaptured ? original.replayAddress : 0};
            needs.size = std::max(needs.size, group.size);
            return {m_gpu.allocate(needs, flagsOfMemory(all[0]), &opaque), 0};
        }
        const std::uint64_t start = address % pageBytes;
        needs.size = (start + needs.size + pageBytes - 1) / pageBytes * pageBytes;
        if (!m_gpu.addressesArePointers || start % needs.alignment != 0 ||
            !mapPages(address - start, address - start + needs.size))
            return {};
        const VkImportMemoryHostPointerInfoEXT pages{
            VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, &flags,
            VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT,
            handleOf<void*>(address - start)};
        return {m_gpu.allocate(needs, 0, &pages), start};
    } catch (const DriverError&) {
        return {};
    }

    const Gpu& m_gpu;
    const Catalog& m_catalog;
    std::map<std::uint64_t, std::uint64_t> m_mapped; // from each end to its start
};

} // namespace

bool place(const Gpu& gpu, const Catalog& catalog, const std::vector<Unplaced>& all) {
    Placer placer(gpu, catalog);
    std::map<std::uint64_t, Group> byMemory;
    const auto isAlone = [](const Unplaced& one) {
        return one.definition->memory == 0 || (!one.sharesMemory && one.definition->address == 0);
    };
    for (const Unplaced& one : all) {
        if (isAlone(one))
            continue;
        const Definition& definition = *one.definition;
        Group& group = byMemory[definition.memory];
        group.all.push_back(one);
        group.offsets.push_back(definition.offset);
        group.size = catalog[{VK_OBJECT_TYPE_DEVICE_MEMORY, definition.memory}].size;
        if (definition.address != 0)
            group.address = definition.address - definition.offset;
    }
    std::vector<Group> groups;
    groups.reserve(byMemory.size());
    for (auto& [memory, group] : byMemory)
        groups.push_back(std::move(group));
    joinOverlapping(groups);
    // First, while their addresses are free.
    std::erase_if(groups, [&](const Group& group) {
        return group.address && placer.placeAt(group, *group.address);
    });
    for (const Group& group : groups)
        placer.placeAnywhere(group);
    for (const Unplaced& one : all)
        if (isAlone(one))
            placer.placeAlone(one);
    return std::ranges::all_of(all, [&](const Unplaced& one) { return placer.hasItsAddress(one); });
}

} // namespace stillframe::vk
