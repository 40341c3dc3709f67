#include "server/analysis/counter_choice.h"

#include "protocol/data/counter_passes.h"
#include "server/support/words.h"

#include <fmt/core.h>
#include <numeric>

namespace stillframe::server::analysis {
namespace {

constexpr std::size_t mostNamesShown = 16;
constexpr std::size_t mostPassesByDefault = 12;

[[noreturn]] void reject(const std::vector<protocol::Counter>& counters, const Value& item) {
    std::vector<std::string> names;
    for (std::size_t at = 0; at < std::min(counters.size(), mostNamesShown); ++at)
        names.push_back(counters[at].name);
    item.reject(fmt::format("All, Portable, or names or positions (from 0) of the {} in "
                            "FP/CounterInfo.xml ({}{})",
                            counted(counters.size(), "counter"), join(names),
                            names.size() < counters.size() ? " and more" : ""));
}

} // namespace

Positions allCounters(const std::vector<protocol::Counter>& counters) {
    Positions positions(counters.size());
    std::iota(positions.begin(), positions.end(), 0);
    return positions;
}

Positions defaultCounters(const std::vector<protocol::Counter>& counters) {
    Positions positions = allCounters(counters);
    if (planPasses(counters, positions).size() > mostPassesByDefault)
        std::erase_if(positions, [&](std::uint32_t at) { return counters[at].vendor; });
    return positions;
}

Positions chooseCounters(const std::vector<protocol::Counter>& counters, const Value& list) {
    Positions chosen;
    std::vector<bool> taken(counters.size());
    for (const Value& item : list.list()) {
        const bool all = sameName(item.text(), "All");
        const bool portable = sameName(item.text(), "Portable");
        bool found = false;
        for (std::uint32_t at = 0; at < counters.size(); ++at) {
            if (!all && !(portable && !counters[at].vendor) &&
                !sameName(counters[at].name, item.text()) && item.text() != std::to_string(at))
                continue;
            found = true;
            if (!taken[at])
                chosen.push_back(at);
            taken[at] = true;
        }
        if (!found)
            reject(counters, item);
    }
    return chosen;
}

} // namespace stillframe::server::analysis
