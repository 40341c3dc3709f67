#include "protocol/forms/advice_forms.h"

#include "base/text.h"

#include <array>
#include <fmt/ranges.h>

namespace stillframe::protocol {

const char* nameOf(Finding::Severity severity) {
    constexpr std::array names{"error", "warning", "note"};
    return names.at(std::size_t(severity));
}

std::vector<std::string> drawRanges(const FindingGroup& group) {
    std::vector<std::string> ranges;
    for (auto next = group.begin(); next != group.end();) {
        const std::uint32_t first = next->draw;
        std::uint32_t last = first;
        for (; next != group.end() && next->draw <= last + 1; ++next)
            last = next->draw;
        ranges.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
    }
    return ranges;
}

Element write(Element parent, const Finding& finding) {
    Element element = parent.add("Finding", finding.text);
    element.attribute("draw", std::to_string(finding.draw))
        .attribute("severity", nameOf(finding.severity))
        .attribute("kind", finding.kind);
    return finding.cause.empty() ? element : element.attribute("cause", finding.cause);
}

Element write(Element parent, const FindingGroup& group) {
    Element element = write(parent, group.front());
    if (group.size() > 1)
        element.attribute("count", std::to_string(group.size()))
            .attribute("draws", fmt::to_string(fmt::join(drawRanges(group), ",")));
    return element;
}

std::string adviceJson(const std::vector<FindingGroup>& groups) {
    std::vector<std::string> lines;
    for (std::size_t group = 0; group < groups.size(); ++group)
        for (const Finding& one : groups[group])
            lines.push_back(fmt::format(
                "\n"
                R"({{"group":{},"draw":{},"severity":"{}","kind":{},"cause":{},"text":{}}})",
                group + 1, one.draw, nameOf(one.severity), base::jsonString(one.kind),
                base::jsonString(one.cause), base::jsonString(one.text)));
    return fmt::format("{{\"findings\":[{}\n]}}\n", fmt::join(lines, ","));
}

} // namespace stillframe::protocol
