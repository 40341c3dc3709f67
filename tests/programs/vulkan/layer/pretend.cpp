// A layer that makes the driver seem another. PRETEND_LOST_AT=N loses the device at each wait after
// a draw whose quad starts at x = N. PRETEND_NAME renames the GPU, and takes a feature from it.
#include "tests/programs/vulkan/layer/pretend.h"

#include <cstring>

namespace {

using namespace pretend;

PFN_vkGetPhysicalDeviceProperties nextProperties;
PFN_vkGetPhysicalDeviceFeatures2 nextFeatures;
bool atFatalPlace;
bool lost;

template <class Link>
auto* takeLink(const void* chain, VkStructureType tag) {
    auto* link = static_cast<Link*>(const_cast<void*>(chain));
    while (link->sType != tag || link->function != VK_LAYER_LINK_INFO)
        link = static_cast<Link*>(const_cast<void*>(link->pNext));
    return std::exchange(link->u.pLayerInfo, link->u.pLayerInfo->pNext);
}

VkResult createInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                        VkInstance* made) {
    nextOfInstance = takeLink<VkLayerInstanceCreateInfo>(
                         info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                         ->pfnNextGetInstanceProcAddr;
    instance = VK_NULL_HANDLE;
    const VkResult result =
        ofInstance<PFN_vkCreateInstance>("vkCreateInstance")(info, allocator, made);
    instance = *made;
    nextProperties = ofInstance<PFN_vkGetPhysicalDeviceProperties>("vkGetPhysicalDeviceProperties");
    nextFeatures = ofInstance<PFN_vkGetPhysicalDeviceFeatures2>("vkGetPhysicalDeviceFeatures2");
    startCounters();
    return result;
}

VkResult createDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkDevice* made) {
    nextOfDevice =
        takeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
            ->pfnNextGetDeviceProcAddr;
    for (auto* link = reinterpret_cast<VkBaseOutStructure*>(const_cast<VkDeviceCreateInfo*>(info));
         link != nullptr && link->pNext != nullptr; link = link->pNext)
        if (link->pNext->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR)
            link->pNext = link->pNext->pNext;
    const VkResult result =
        ofInstance<PFN_vkCreateDevice>("vkCreateDevice")(gpu, info, allocator, made);
    device = *made;
    lost = false;
    return result;
}

void getProperties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties* properties) {
    nextProperties(gpu, properties);
    if (const char* name = std::getenv("PRETEND_NAME"))
        std::strncpy(properties->deviceName, name, sizeof properties->deviceName - 1);
}

void getFeatures(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures2* all) {
    nextFeatures(gpu, all);
    if (std::getenv("PRETEND_NAME") != nullptr)
        all->features.wideLines = VK_FALSE;
}

void pushConstants(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages,
                   std::uint32_t offset, std::uint32_t size, const void* values) {
    const char* x = std::getenv("PRETEND_LOST_AT");
    atFatalPlace = x != nullptr && *static_cast<const float*>(values) == std::strtof(x, nullptr);
    NEXT(vkCmdPushConstants)(commands, layout, stages, offset, size, values);
}

void draw(VkCommandBuffer commands, std::uint32_t vertices, std::uint32_t instances,
          std::uint32_t firstVertex, std::uint32_t firstInstance) {
    lost |= atFatalPlace;
    drawnVertices += vertices;
    NEXT(vkCmdDraw)(commands, vertices, instances, firstVertex, firstInstance);
}

VkResult waitForFences(VkDevice owner, std::uint32_t count, const VkFence* fences, VkBool32 all,
                       std::uint64_t timeout) {
    const VkResult result = NEXT(vkWaitForFences)(owner, count, fences, all, timeout);
    return lost ? VK_ERROR_DEVICE_LOST : result;
}

VkResult queueWaitIdle(VkQueue queue) {
    const VkResult result = NEXT(vkQueueWaitIdle)(queue);
    return lost ? VK_ERROR_DEVICE_LOST : result;
}

PFN_vkVoidFunction ownFunction(std::string_view name);

PFN_vkVoidFunction getDeviceProcAddr(VkDevice owner, const char* name) {
    const PFN_vkVoidFunction own = ownFunction(name);
    return own != nullptr ? own : nextOfDevice(owner, name);
}

PFN_vkVoidFunction getInstanceProcAddr(VkInstance owner, const char* name) {
    const PFN_vkVoidFunction own = ownFunction(name);
    return own != nullptr || nextOfInstance == nullptr ? own : nextOfInstance(owner, name);
}

PFN_vkVoidFunction ownFunction(std::string_view name) {
    for (const auto& [own, function] :
         {named("vkGetInstanceProcAddr", getInstanceProcAddr),
          named("vkGetDeviceProcAddr", getDeviceProcAddr),
          named("vkCreateInstance", createInstance), named("vkCreateDevice", createDevice),
          named("vkGetPhysicalDeviceProperties", getProperties),
          named("vkGetPhysicalDeviceFeatures2", getFeatures),
          named("vkCmdPushConstants", pushConstants), named("vkCmdDraw", draw),
          named("vkWaitForFences", waitForFences), named("vkQueueWaitIdle", queueWaitIdle)})
        if (own == name)
            return function;
    return counterFunction(name);
}

} // namespace

extern "C" VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = getInstanceProcAddr;
    pVersionStruct->pfnGetDeviceProcAddr = getDeviceProcAddr;
    return VK_SUCCESS;
}
