// A pool of the player's own queries. The player's thread.
#pragma once

#include "wrappers/vk/replay/gpu.h"

#include <bit>

namespace stillframe::vk {

class Queries {
public:
    // It is reset in `commands`, which must be in no render pass.
    Queries(const Gpu& gpu, VkCommandBuffer commands, VkQueryType type, std::uint32_t count,
            VkQueryPipelineStatisticFlags counted = 0)
        : m_gpu(gpu), m_values(std::max(std::popcount(counted), 1)) {
        const VkQueryPoolCreateInfo info{
            VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, type, count, counted};
        check(gpu.call.CreateQueryPool(gpu.handle, &info, nullptr, &pool), "vkCreateQueryPool");
        gpu.call.CmdResetQueryPool(commands, pool, 0, count);
    }
    ~Queries() { m_gpu.call.DestroyQueryPool(m_gpu.handle, pool, nullptr); }
    Queries(const Queries&) = delete;
    Queries& operator=(const Queries&) = delete;

    // A query in a pass with several views is spread over one for each. Empty if there is no
    // result.
    std::optional<double> sum(std::uint32_t first, std::uint32_t count,
                              std::size_t value = 0) const {
        std::uint64_t total = 0;
        for (std::uint32_t view = 0; view < count; ++view) {
            std::vector<std::uint64_t> all(m_values);
            // lavapipe counts all in the first, and never ends the others.
            if (m_gpu.call.GetQueryPoolResults(m_gpu.handle, pool, first + view, 1, m_values * 8,
                                               all.data(), m_values * 8,
                                               VK_QUERY_RESULT_64_BIT) == VK_SUCCESS)
                total += all[value];
            else if (view == 0)
                return std::nullopt;
        }
        return double(total);
    }

    std::optional<double> milliseconds(std::uint32_t first) const {
        std::array<std::uint64_t, 2> ticks{};
        if (m_gpu.call.GetQueryPoolResults(m_gpu.handle, pool, first, 2, sizeof ticks, ticks.data(),
                                           8, VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
            return std::nullopt;
        return double((ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - m_gpu.timestampBits))) *
               m_gpu.properties.limits.timestampPeriod / 1e6;
    }

    void stamp(VkCommandBuffer commands, std::uint32_t query) const {
        m_gpu.call.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, query);
    }

    VkQueryPool pool = VK_NULL_HANDLE;

private:
    const Gpu& m_gpu;
    std::size_t m_values;
};

} // namespace stillframe::vk
