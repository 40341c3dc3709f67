#include "wrappers/vk/capture/tracking/device.h"

#include "wrappers/vk/capture/system.h"
#include "wrappers/vk/capture/tracking/open_buffers.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

// Entries are used again and never freed, so that a reader needs no lock.
struct DeviceEntry {
    std::atomic<const void*> dispatch;
    Device* device = nullptr;
    DeviceEntry* next = nullptr;
};

std::atomic<DeviceEntry*> firstEntry;
std::mutex changingEntries;

DeviceEntry* findEntry(const void* dispatch) {
    DeviceEntry* entry = firstEntry.load(std::memory_order_acquire);
    while (entry != nullptr && entry->dispatch.load(std::memory_order_acquire) != dispatch)
        entry = entry->next;
    return entry;
}

} // namespace

std::uint64_t Device::newNumber(std::uint32_t kind) {
    // The kinds of extensions share one count.
    static std::array<std::atomic<std::uint64_t>, VK_OBJECT_TYPE_COMMAND_POOL + 1> counts;
    return ++counts[kind < counts.size() ? kind : 0];
}

bool Device::add(VkObjectType kind, std::uint64_t object, const std::shared_ptr<Object>& tracked) {
    const auto [entry, isNew] = objects.try_emplace({std::uint32_t(kind), object}, tracked);
    if (!isNew) {
        ++entry->second->copies;
        return false;
    }
    tracked->key = {std::uint32_t(kind), newNumber(kind)};
    tracked->handle = object;
    tracked->serial = ++serial;
    return true;
}

void Device::remove(VkObjectType kind, std::uint64_t object) {
    const auto found = objects.find({std::uint32_t(kind), object});
    if (found == objects.end() || --found->second->copies > 0)
        return;
    found->second->alive = false;
    if (kind == VK_OBJECT_TYPE_COMMAND_BUFFER)
        OpenBuffer::remove(handleOf<VkCommandBuffer>(object));
    if (kind == VK_OBJECT_TYPE_BUFFER) {
        const auto [first, end] =
            addressed.equal_range(static_cast<const Buffer&>(*found->second).address);
        const auto own =
            std::find_if(first, end, [&](auto& one) { return one.second == found->second; });
        if (own != end)
            addressed.erase(own);
    }
    objects.erase(found);
}

Device& deviceOf(const void* dispatchable) {
    return *findEntry(familyOf(dispatchable))->device;
}

void addDevice(std::unique_ptr<Device> device) {
    const std::lock_guard lock(changingEntries);
    DeviceEntry* entry = findEntry(nullptr);
    if (entry == nullptr)
        firstEntry = entry = new DeviceEntry{nullptr, nullptr, firstEntry};
    entry->device = device.release();
    entry->dispatch = familyOf(entry->device->handle);
}

std::unique_ptr<Device> removeDevice(const Device& device) {
    const std::lock_guard lock(changingEntries);
    DeviceEntry* entry = findEntry(familyOf(device.handle));
    for (const auto& [key, object] : device.objects)
        if (key.kind == VK_OBJECT_TYPE_COMMAND_BUFFER)
            OpenBuffer::remove(handleOf<VkCommandBuffer>(object->handle));
    entry->dispatch = nullptr;
    return std::unique_ptr<Device>(entry->device);
}

std::vector<protocol::LiveKind> countObjects() {
    constexpr std::array listed{VK_OBJECT_TYPE_DEVICE_MEMORY,  VK_OBJECT_TYPE_IMAGE,
                                VK_OBJECT_TYPE_BUFFER,         VK_OBJECT_TYPE_PIPELINE,
                                VK_OBJECT_TYPE_DESCRIPTOR_SET, VK_OBJECT_TYPE_COMMAND_BUFFER};
    std::vector<protocol::LiveKind> kinds{
        {"allocations", 0, 0}, {"images"},          {"buffers"},      {"pipelines"},
        {"descriptor sets"},   {"command buffers"}, {"other objects"}};
    const std::lock_guard lock(changingEntries);
    for (const DeviceEntry* entry = firstEntry; entry != nullptr; entry = entry->next) {
        if (entry->dispatch == nullptr)
            continue;
        const std::lock_guard objects(entry->device->mutex);
        for (const auto& [key, object] : entry->device->objects) {
            protocol::LiveKind& kind =
                kinds[std::ranges::find(listed, VkObjectType(key.kind)) - listed.begin()];
            kind.count += object->copies;
            if (kind.bytes)
                *kind.bytes += static_cast<const Memory&>(*object).size;
        }
    }
    return kinds;
}

std::uint64_t Numbering::value(const Member& member, std::uint64_t value) {
    if (member.type->kind != protocol::calls::Kind::Handle)
        return value;
    if (member.type->tag == VK_OBJECT_TYPE_DEVICE)
        return m_device.definitions.back().key.number;
    const std::shared_ptr<Object> object = m_device.find(VkObjectType(member.type->tag), value);
    if (object && m_made != nullptr)
        m_made->needs.push_back(object);
    return object ? object->key.number : 0;
}

bool Numbering::keeps(const Type& chained) {
    if (m_made != nullptr && (chained.marks & TypeMark::Uncaptured) != 0)
        m_made->whyMissing =
            fmt::format("it was made with {}, which is not captured", chained.name);
    // A swapchain would keep its images, which keep it.
    return m_made == nullptr || (chained.marks & TypeMark::Dropped) == 0;
}

void Numbering::unknown(std::uint32_t tag) {
    // These say how a window is shown, which no replay does.
    if (m_made != nullptr && tag != VK_STRUCTURE_TYPE_SURFACE_FULL_SCREEN_EXCLUSIVE_INFO_EXT &&
        tag != VK_STRUCTURE_TYPE_SURFACE_FULL_SCREEN_EXCLUSIVE_WIN32_INFO_EXT)
        m_made->warning = warningAboutStructure(tag);
}

std::string warningAboutStructure(std::uint32_t tag) {
    return fmt::format("The program gives Vulkan a structure of type {}, which is newer than this "
                       "build of Stillframe, and is not captured. Build it with newer Vulkan "
                       "headers.",
                       tag);
}

} // namespace stillframe::vk
