// With PRETEND_COUNTERS, the driver seems to have VK_KHR_performance_query. Its counters are the
// vertices of vkCmdDraw, and half of them, which do not fit one pass; and two that suit no draw.
// It gives no result unless the rules about the lock and the reset were kept.
#include "tests/programs/vulkan/layer/pretend.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <vector>

namespace pretend {
namespace {

constexpr std::array names{"Drawn Vertices", "Half", "Of a command buffer", "Of two passes"};

PFN_vkEnumerateDeviceExtensionProperties nextExtensions;
VkQueryPool ownPool;
std::uint32_t chosen;
std::map<std::uint32_t, std::uint64_t> vertices;
bool locked;
bool resetWaits; // in a command buffer that has not ended
bool misused;

VkResult listExtensions(VkPhysicalDevice gpu, const char* layer, std::uint32_t* count,
                        VkExtensionProperties* into) {
    const VkResult result = nextExtensions(gpu, layer, count, into);
    if (into != nullptr)
        into[*count] = {VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME, 1};
    ++*count;
    return result;
}

VkResult listCounters(VkPhysicalDevice, std::uint32_t, std::uint32_t* count,
                      VkPerformanceCounterKHR* counters,
                      VkPerformanceCounterDescriptionKHR* texts) {
    *count = names.size();
    for (std::size_t at = 0; at < names.size() && counters != nullptr; ++at) {
        counters[at].scope = at == 2 ? VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_BUFFER_KHR
                                     : VK_PERFORMANCE_COUNTER_SCOPE_RENDER_PASS_KHR;
        counters[at].storage = at == 1 ? VK_PERFORMANCE_COUNTER_STORAGE_FLOAT32_KHR
                                       : VK_PERFORMANCE_COUNTER_STORAGE_UINT64_KHR;
        std::strncpy(texts[at].name, names.at(at), sizeof texts[at].name - 1);
    }
    return VK_SUCCESS;
}

void countPasses(VkPhysicalDevice, const VkQueryPoolPerformanceCreateInfoKHR* info,
                 std::uint32_t* passes) {
    *passes = info->pCounterIndices[0] == 3 ? 2 : info->counterIndexCount;
}

VkResult createPool(VkDevice owner, const VkQueryPoolCreateInfo* info,
                    const VkAllocationCallbacks* allocator, VkQueryPool* made) {
    VkQueryPoolCreateInfo plain = *info;
    const bool isOwn = info->queryType == VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR;
    if (isOwn) {
        chosen = static_cast<const VkQueryPoolPerformanceCreateInfoKHR*>(info->pNext)
                     ->pCounterIndices[0];
        plain.queryType = VK_QUERY_TYPE_TIMESTAMP;
        plain.pNext = nullptr;
    }
    const VkResult result = NEXT(vkCreateQueryPool)(owner, &plain, allocator, made);
    ownPool = isOwn ? *made : VK_NULL_HANDLE;
    resetWaits = isOwn;
    return result;
}

VkResult endCommands(VkCommandBuffer commands) {
    resetWaits = false;
    return NEXT(vkEndCommandBuffer)(commands);
}

void beginQuery(VkCommandBuffer commands, VkQueryPool pool, std::uint32_t query,
                VkQueryControlFlags flags) {
    if (pool != ownPool)
        return NEXT(vkCmdBeginQuery)(commands, pool, query, flags);
    misused |= !locked || resetWaits;
    drawnVertices = 0;
}

void endQuery(VkCommandBuffer commands, VkQueryPool pool, std::uint32_t query) {
    if (pool != ownPool)
        return NEXT(vkCmdEndQuery)(commands, pool, query);
    vertices[query] = drawnVertices;
}

VkResult getResults(VkDevice owner, VkQueryPool pool, std::uint32_t first, std::uint32_t count,
                    std::size_t size, void* into, VkDeviceSize stride, VkQueryResultFlags flags) {
    if (pool != ownPool)
        return NEXT(vkGetQueryPoolResults)(owner, pool, first, count, size, into, stride, flags);
    auto& result = *static_cast<VkPerformanceCounterResultKHR*>(into);
    if (chosen == 1)
        result.float32 = float(vertices.at(first)) / 2;
    else
        result.uint64 = vertices.at(first);
    return misused || flags != 0 ? VK_NOT_READY : VK_SUCCESS;
}

VkResult acquireLock(VkDevice, const VkAcquireProfilingLockInfoKHR*) {
    return std::exchange(locked, true) ? VK_TIMEOUT : VK_SUCCESS;
}

void releaseLock(VkDevice) {
    locked = false;
}

} // namespace

void startCounters() {
    nextExtensions = ofInstance<PFN_vkEnumerateDeviceExtensionProperties>(
        "vkEnumerateDeviceExtensionProperties");
}

PFN_vkVoidFunction counterFunction(std::string_view name) {
    for (const auto& [own, function] :
         {named("vkEnumerateDeviceExtensionProperties", listExtensions),
          named("vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR", listCounters),
          named("vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR", countPasses),
          named("vkCreateQueryPool", createPool), named("vkEndCommandBuffer", endCommands),
          named("vkCmdBeginQuery", beginQuery), named("vkCmdEndQuery", endQuery),
          named("vkGetQueryPoolResults", getResults),
          named("vkAcquireProfilingLockKHR", acquireLock),
          named("vkReleaseProfilingLockKHR", releaseLock)})
        if (own == name && std::getenv("PRETEND_COUNTERS") != nullptr)
            return function;
    return nullptr;
}

} // namespace pretend
