// A device as like the program's as this machine has, with one queue. The player's thread.
#pragma once

#include "wrappers/vk/contents/own_work.h"
#include "wrappers/vk/replay/capture_file.h"
#include <functional>

namespace stillframe::vk {

struct NoValidation : std::exception {};

// It lasts as long as the process, since a driver may take long to tidy up.
class Gpu : public DeviceAccess {
public:
    // With a listener, it is under the validation layer, and nothing is to be run on it. Then it
    // throws NoValidation if that is not installed.
    using Listener = std::function<void(const VkDebugUtilsMessengerCallbackDataEXT&)>;
    explicit Gpu(const CaptureFile& file, Listener listener = {});

    bool onlyChecks() const { return bool(m_listener); }

    // Under any of its names. Null if the driver has none.
    PFN_vkVoidFunction function(Entry entry) const;
    VkFormatFeatureFlags featuresOf(VkFormat format) const;
    template <class Function>
    Function ofInstance(const char* name) const {
        return reinterpret_cast<Function>(m_lookUp(m_instance, name));
    }
    VkPhysicalDevice physical() const { return m_physical; }

    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceFeatures features{}; // those that are enabled
    VkPhysicalDeviceDescriptorBufferPropertiesEXT descriptorSizes{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT};
    std::uint32_t family = 0;
    std::uint32_t timestampBits = 0;
    VkQueue queue = VK_NULL_HANDLE;
    bool isTheCaptured = false; // the same model, on the same driver
    bool hasAddresses = false;
    bool hasDrawIndex = false;
    bool describesPipelines = false;
    bool hasOwnCounters = false; // by VK_KHR_performance_query
    bool repeatsAddresses = false;
    bool addressesArePointers = false; // it runs on the processor, and can import memory
    std::vector<std::string> lacks;    // extensions and features that the program had

private:
    void createInstance(VkInstanceCreateInfo info);
    void choose(const std::string& captured);
    void keepFeatures(VkDeviceCreateInfo& info, Arena& arena);
    void addOwnFeatures(VkDeviceCreateInfo& info, std::vector<const char*>& names,
                        const std::vector<VkExtensionProperties>& offered, Arena& arena);
    void createDevice(VkDeviceCreateInfo info, Arena& arena);

    Listener m_listener;
    PFN_vkGetInstanceProcAddr m_lookUp = nullptr;
    VkInstance m_instance = VK_NULL_HANDLE;
    VkPhysicalDevice m_physical = VK_NULL_HANDLE;
};

} // namespace stillframe::vk
