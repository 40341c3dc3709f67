#include "wrappers/vk/replay/placement.h"

#include "base/os/file.h"

namespace stillframe::vk {
namespace {

// As coarse as any system's pages, and any driver's rule for importing them.
constexpr std::uint64_t pageBytes = 64 << 10;

class Placer {
public:
    Placer(const Gpu& gpu, const Catalog& catalog) : m_gpu(gpu), m_catalog(catalog) {}

    void placeAlone(const Unplaced& one) {
        const VkMemoryAllocateFlagsInfo flags = flagsFor({&one, 1}, false);
        bind(one,
             m_gpu.allocate(needsOf(one), flagsOfMemory(one), flags.flags != 0 ? &flags : nullptr),
             0);
    }

    // All of one memory of the program's.
    void placeTogether(std::span<const Unplaced> all) {
        VkMemoryRequirements needs{0, 1, UINT32_MAX};
        std::optional<std::uint64_t> address;
        for (const Unplaced& one : all) {
            const VkMemoryRequirements own = needsOf(one);
            const Definition& definition = *one.definition;
            needs = {std::max(needs.size, definition.offset + own.size),
                     std::max(needs.alignment, own.alignment),
                     definition.offset % own.alignment == 0
                         ? needs.memoryTypeBits & own.memoryTypeBits
                         : 0};
            if (definition.address != 0)
                address = definition.address - definition.offset;
        }
        if (needs.memoryTypeBits == 0) {
            for (const Unplaced& one : all)
                placeAlone(one);
            return;
        }
        auto [memory, start] =
            address ? allocateAt(all, needs, *address) : std::pair<VkDeviceMemory, std::uint64_t>();
        if (const VkMemoryAllocateFlagsInfo flags = flagsFor(all, false); wordOf(memory) == 0)
            memory =
                m_gpu.allocate(needs, flagsOfMemory(all[0]), flags.flags != 0 ? &flags : nullptr);
        for (const Unplaced& one : all)
            bind(one, memory, start + one.definition->offset);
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
    std::pair<VkDeviceMemory, std::uint64_t> allocateAt(std::span<const Unplaced> all,
                                                        VkMemoryRequirements needs,
                                                        std::uint64_t address) try {
        const Definition& original = memoryOf(all[0]);
        VkMemoryAllocateFlagsInfo flags = flagsFor(all, m_gpu.repeatsAddresses);
        if (m_gpu.repeatsAddresses) {
            const VkMemoryOpaqueCaptureAddressAllocateInfo opaque{
                VK_STRUCTURE_TYPE_MEMORY_OPAQUE_CAPTURE_ADDRESS_ALLOCATE_INFO, &flags,
                m_gpu.isTheCaptured ? original.replayAddress : 0};
            needs.size = std::max(needs.size, original.size);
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
    std::map<std::uint64_t, std::vector<Unplaced>> together;
    const auto isAlone = [](const Unplaced& one) {
        return one.definition->memory == 0 || (!one.sharesMemory && one.definition->address == 0);
    };
    for (const Unplaced& one : all)
        if (!isAlone(one))
            together[one.definition->memory].push_back(one);
    // First, while their addresses are free.
    for (const auto& [memory, some] : together)
        placer.placeTogether(some);
    for (const Unplaced& one : all)
        if (isAlone(one))
            placer.placeAlone(one);
    return std::ranges::all_of(all, [&](const Unplaced& one) { return placer.hasItsAddress(one); });
}

} // namespace stillframe::vk
