#include "server/reports/summary.h"

#include "base/text.h"
#include "server/support/words.h"

#include <fmt/format.h>
#include <map>

namespace stillframe::server::reports {

std::string sizeText(const protocol::StepList& list, const std::vector<bool>& kept) {
    std::uint64_t draws = 0;
    std::uint64_t others = 0;
    for (std::size_t at = 0; at < list.steps.size(); ++at)
        if (kept[at])
            ++(list.steps[at].draw != 0 ? draws : others);
    return counted(draws, "draw") + " and " + counted(others, "other call");
}

std::string remainsText(const protocol::StepList& list, const protocol::Cut& cut,
                        const std::vector<bool>& kept) {
    std::string shaders;
    for (const protocol::StepShader& shader : list.shaders)
        if (kept[shader.step])
            shaders += fmt::format("  {}: {}\n", base::printableLine(shader.name),
                                   counted(shader.size, "byte"));
    std::map<protocol::StepId, const protocol::Flattening*> flattened;
    for (const protocol::Flattening& one : cut.flattenings)
        flattened[one.step] = &one;
    std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> bytes; // left, and in all
    for (const protocol::StepData& data : list.data) {
        if (!kept[data.step])
            continue;
        auto& [left, all] = bytes[data.name];
        left +=
            flattened.contains(data.step) ? bytesLeftBy(data, *flattened[data.step]) : data.size;
        all += data.size;
    }
    std::string data;
    for (const auto& [name, sizes] : bytes)
        data += fmt::format("  {}: {}\n", base::printableLine(name),
                            sizes.first == 0 ? "flat"
                                             : fmt::format("at most {} of its {}", sizes.first,
                                                           counted(sizes.second, "byte")));
    return fmt::format(
        "Shaders that remain:\n{}Data that remains, besides the calls' own values:\n{}",
        shaders.empty() ? "  none\n" : shaders, data.empty() ? "  none\n" : data);
}

} // namespace stillframe::server::reports
