// A device of the program's, and its objects by their handles. Any thread.
#pragma once

#include "protocol/link/live_objects.h"
#include "wrappers/vk/capture/tracking/objects.h"
#include "wrappers/vk/contents/own_work.h"

#include <map>
#include <unordered_map>

namespace stillframe::vk {

struct Device : DeviceAccess {
    // The rest of the functions need `mutex`.
    template <class Kind = Object>
    std::shared_ptr<Kind> find(VkObjectType kind, auto object) const {
        const auto found = objects.find({std::uint32_t(kind), wordOf(object)});
        return found != objects.end() ? std::static_pointer_cast<Kind>(found->second) : nullptr;
    }
    // Gives it its number. False if that handle is in use, and so stands for the same object.
    bool add(VkObjectType kind, std::uint64_t object, const std::shared_ptr<Object>& tracked);
    void remove(VkObjectType kind, std::uint64_t object);
    static std::uint64_t newNumber(std::uint32_t kind);

    bool passive = false; // the layer is not in its calls
    PFN_vkGetDeviceProcAddr lookUp = nullptr;
    std::function<VkImageUsageFlags(VkSurfaceKHR)> usageOfSurface;
    VkPhysicalDeviceProperties properties{};
    std::string driver;
    std::vector<VkQueueFamilyProperties> families;
    bool keepsAddresses = false; // the driver gives opaque ones, by which a replay gets the same
    bool tracesRays = false;     // it has acceleration structures and buffers' addresses
    std::vector<Definition> definitions; // of its instance and of itself
    std::vector<std::string> warnings;

    mutable std::recursive_mutex mutex;
    std::unordered_map<Key, std::shared_ptr<Object>, Key::Hash> objects;
    std::uint64_t serial = 0;
    std::vector<std::shared_ptr<Queue>> queues;
    std::multimap<std::uint64_t, std::shared_ptr<Buffer>> addressed;
    // By a hash of their type and bytes. Those of objects that are gone are swept out at times.
    std::unordered_map<std::uint64_t, std::shared_ptr<LooseDescriptor>> looseDescriptors;
    std::size_t looseAfterSweep = 0;
    // Their pipelines exist only once they have finished.
    std::map<std::uint64_t, args::CreateRayTracingPipelinesKHR> deferred;
    std::atomic<bool> hasWaitingBatches = false;

    std::map<std::uint32_t, OwnWork> ownWork; // by queue family
};

// Of a device, a queue or a command buffer.
Device& deviceOf(const void* dispatchable);
void addDevice(std::unique_ptr<Device> device);
std::unique_ptr<Device> removeDevice(const Device& device);
std::vector<protocol::LiveKind> countObjects(); // of all devices

// A translator that gives numbers for the driver's handles, and 0 for one that it does not know.
// It needs the device's lock.
class Numbering : public Translator {
public:
    // What the call needs or lacks is noted in `made`.
    explicit Numbering(const Device& device, Object* made = nullptr)
        : m_device(device), m_made(made) {}

    std::uint64_t value(const Member& member, std::uint64_t value) override;
    bool keeps(const Type& chained) override;
    void unknown(std::uint32_t tag) override;

private:
    const Device& m_device;
    Object* m_made;
};

std::string warningAboutStructure(std::uint32_t tag);

} // namespace stillframe::vk
