#include "protocol/forms/advice_forms.h"

#include "protocol/forms/json.h"

#include <array>
#include <fmt/ranges.h>

namespace stillframe::protocol {
namespace {

constexpr std::array severities{"error", "warning", "note"};

// Such as "albedoMap/GL_TEXTURE_MIN_FILTER;tint"
Field valuesField(std::vector<FaultedValue>& values) {
    const auto get = [&values]() -> Field::Text {
        std::vector<std::string> paths;
        paths.reserve(values.size());
        for (const FaultedValue& value : values)
            paths.push_back(value.group.empty() ? value.name : value.group + '/' + value.name);
        return paths.empty() ? Field::Text() : fmt::to_string(fmt::join(paths, ";"));
    };
    const auto set = [&values](std::string_view text) {
        while (!text.empty()) {
            const std::string_view path = takeUpTo(';', text);
            const std::size_t slash = path.rfind('/');
            values.push_back({std::string(path.substr(0, slash == path.npos ? 0 : slash)),
                              std::string(path.substr(slash + 1))});
        }
    };
    return {get, set};
}

} // namespace

const char* nameOf(Finding::Severity severity) {
    return severities.at(std::size_t(severity));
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

ListedFinding folded(const FindingGroup& group) {
    return {group.front(), 0, group.size(), fmt::to_string(fmt::join(drawRanges(group), ","))};
}

void describe(Form form, std::vector<ListedFinding>& findings) {
    form.each("Finding", findings, [](Form one, ListedFinding& listed) {
        Finding& finding = listed.finding;
        one.text(finding.text)
            .attribute("draw", finding.draw)
            .attribute("severity", oneOf(finding.severity, severities))
            .attribute("kind", finding.kind)
            .attribute("cause", unlessEmpty(finding.cause))
            .attribute("group", unlessEmpty(listed.group))
            .attribute("count", onlyIf(listed.count > 1, listed.count))
            .attribute("draws", onlyIf(listed.count > 1, listed.draws))
            .attribute("output", finding.pixel.output)
            .attribute("x", finding.pixel.x)
            .attribute("y", finding.pixel.y)
            .attribute("values", valuesField(finding.values));
    });
}

std::string adviceJson(const std::vector<FindingGroup>& groups) {
    std::vector<Json> findings;
    for (std::size_t group = 0; group < groups.size(); ++group)
        for (const Finding& one : groups[group])
            findings.push_back(Json::object({{"group", group + 1},
                                             {"draw", one.draw},
                                             {"severity", nameOf(one.severity)},
                                             {"kind", one.kind},
                                             {"cause", one.cause},
                                             {"text", one.text}}));
    return Json::object({{"findings", findings}}).text() + '\n';
}

} // namespace stillframe::protocol
