// The counters that a driver defines through VK_KHR_performance_query. The player's thread.
#pragma once

#include "player/backend.h"
#include "wrappers/vk/replay/replayer.h"

namespace stillframe::vk {

class VendorCounters {
public:
    // Those that can be had for one draw, in one replay.
    explicit VendorCounters(const Gpu& gpu);

    const std::vector<protocol::Counter>& all() const { return m_described; }
    // `chosen` are positions among all. Empty if they need several replays together.
    std::vector<player::CounterColumn> measure(Replayer& replayer, const Survey& survey,
                                               player::DrawId first, player::DrawId last,
                                               const std::vector<std::uint32_t>& chosen) const;

private:
    bool fitOneReplay(const std::vector<std::uint32_t>& indices) const;

    const Gpu& m_gpu;
    std::vector<VkPerformanceCounterKHR> m_offered;
    std::vector<std::uint32_t> m_indices; // among those, of each that is described
    std::vector<protocol::Counter> m_described;
};

} // namespace stillframe::vk
