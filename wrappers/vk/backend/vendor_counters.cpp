#include "wrappers/vk/backend/vendor_counters.h"

#include "base/scope_exit.h"
#include "player/player_loop.h"

#include <fmt/format.h>

namespace stillframe::vk {
namespace {

constexpr std::uint32_t vendorPass = 2;
constexpr std::uint64_t patienceForLock = 2'000'000'000;

struct Unit {
    const char* name;
    const char* usage;
};

// In the order of VkPerformanceCounterUnitKHR. A driver may give an average in any other unit than
// bytes, so only those are added up.
constexpr std::array<Unit, 11> units{{{"", "raw"},
                                      {" (%)", "percentage"},
                                      {" (ns)", "raw"},
                                      {" (bytes)", "items"},
                                      {" (bytes/s)", "raw"},
                                      {" (K)", "raw"},
                                      {" (W)", "raw"},
                                      {" (V)", "raw"},
                                      {" (A)", "raw"},
                                      {" (Hz)", "raw"},
                                      {" (cycles)", "raw"}}};

double numberOf(const VkPerformanceCounterResultKHR& result,
                VkPerformanceCounterStorageKHR storage) {
    const std::array<double, 6> readings{double(result.int32),  double(result.int64),
                                         double(result.uint32), double(result.uint64),
                                         result.float32,        result.float64};
    return readings.at(storage);
}

VkQueryPoolPerformanceCreateInfoKHR choiceOf(const Gpu& gpu,
                                             const std::vector<std::uint32_t>& indices) {
    return {VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR, nullptr, gpu.family,
            std::uint32_t(indices.size()), indices.data()};
}

} // namespace

VendorCounters::VendorCounters(const Gpu& gpu) : m_gpu(gpu) {
    if (!gpu.hasOwnCounters)
        return;
    const auto list =
        gpu.ofInstance<PFN_vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR>(
            "vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR");
    std::uint32_t count = 0;
    list(gpu.physical(), gpu.family, &count, nullptr, nullptr);
    m_offered.resize(count, {VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_KHR});
    std::vector<VkPerformanceCounterDescriptionKHR> texts(
        count, {VK_STRUCTURE_TYPE_PERFORMANCE_COUNTER_DESCRIPTION_KHR});
    list(gpu.physical(), gpu.family, &count, m_offered.data(), texts.data());
    for (std::uint32_t at = 0; at < count; ++at) {
        const VkPerformanceCounterKHR& one = m_offered[at];
        if (one.scope == VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_BUFFER_KHR ||
            std::size_t(one.unit) >= units.size() || !fitOneReplay({at}))
            continue;
        const bool isWhole = one.storage == VK_PERFORMANCE_COUNTER_STORAGE_UINT32_KHR ||
                             one.storage == VK_PERFORMANCE_COUNTER_STORAGE_UINT64_KHR;
        m_indices.push_back(at);
        m_described.push_back(
            {.name = texts[at].name,
             .description = fmt::format("{}{}", texts[at].description, units.at(one.unit).name),
             .dataType = isWhole ? "UInt64" : "Float64",
             .usage = units.at(one.unit).usage,
             .pass = vendorPass,
             .vendor = true});
    }
}

bool VendorCounters::fitOneReplay(const std::vector<std::uint32_t>& indices) const {
    const VkQueryPoolPerformanceCreateInfoKHR choice = choiceOf(m_gpu, indices);
    std::uint32_t passes = 0;
    m_gpu.ofInstance<PFN_vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR>(
        "vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR")(m_gpu.physical(), &choice,
                                                                   &passes);
    return passes == 1;
}

std::vector<player::CounterColumn>
VendorCounters::measure(Replayer& replayer, const Survey& survey, player::DrawId first,
                        player::DrawId last, const std::vector<std::uint32_t>& chosen) const {
    std::vector<std::uint32_t> indices(chosen.size());
    std::ranges::transform(chosen, indices.begin(), [&](auto one) { return m_indices.at(one); });
    if (!fitOneReplay(indices))
        return {};
    const Functions& call = m_gpu.call;
    // The lock must be held before a command buffer begins, and a pool be reset in an earlier one.
    replayer.settle();
    const VkAcquireProfilingLockInfoKHR lock{VK_STRUCTURE_TYPE_ACQUIRE_PROFILING_LOCK_INFO_KHR,
                                             nullptr, 0, patienceForLock};
    if (call.AcquireProfilingLockKHR(m_gpu.handle, &lock) != VK_SUCCESS)
        throw player::BadRequest(
            "the driver keeps its own counters locked. End any other profiler, "
            "or select only the portable counters.");
    VkQueryPool pool = VK_NULL_HANDLE;
    const base::ScopeExit release([&] {
        call.DestroyQueryPool(m_gpu.handle, pool, nullptr);
        call.ReleaseProfilingLockKHR(m_gpu.handle);
    });
    const VkQueryPoolPerformanceCreateInfoKHR choice = choiceOf(m_gpu, indices);
    const VkQueryPoolCreateInfo info{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, &choice, 0,
                                     VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR, last + 1 - first};
    check(call.CreateQueryPool(m_gpu.handle, &info, nullptr, &pool), "vkCreateQueryPool");
    call.CmdResetQueryPool(replayer.work().commands(), pool, 0, info.queryCount);
    replayer.settle();
    for (player::DrawId draw = first; draw <= last; ++draw) {
        replayer.runTo(survey.draws[draw].begin, false);
        replayer.prepare();
        replayer.stream().cut();
        call.CmdBeginQuery(replayer.work().commands(), pool, draw - first, 0);
        replayer.runTo(survey.draws[draw].end, false);
        replayer.stream().cut();
        call.CmdEndQuery(replayer.work().commands(), pool, draw - first);
    }
    replayer.settle();
    std::vector<player::CounterColumn> columns(indices.size());
    std::vector<VkPerformanceCounterResultKHR> results(indices.size());
    const std::size_t size = std::span(results).size_bytes();
    for (player::DrawId draw = first; draw <= last; ++draw) {
        const bool known = !replayer.wasLeftOut(survey.draws[draw].begin) &&
                           call.GetQueryPoolResults(m_gpu.handle, pool, draw - first, 1, size,
                                                    results.data(), size, 0) == VK_SUCCESS;
        for (std::size_t at = 0; at < indices.size(); ++at)
            columns[at].push_back(
                known ? std::optional(numberOf(results[at], m_offered[indices[at]].storage))
                      : std::nullopt);
    }
    return columns;
}

} // namespace stillframe::vk
