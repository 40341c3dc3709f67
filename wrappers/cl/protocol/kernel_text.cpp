// What people read of a simulated kernel.
#include "base/text.h"
#include "wrappers/cl/protocol/kernel_forms.h"

#include <algorithm>
#include <fmt/core.h>

namespace stillframe::protocol {
namespace {

constexpr std::size_t longestQuotation = 160;

std::string placeText(const DispatchInfo& dispatch, SourceLine place) {
    if (place.line == 0 || place.file >= dispatch.files.size())
        return "no line";
    return fmt::format("line {}{}", place.line,
                       place.file == 0 ? "" : " of " + dispatch.files[place.file].name);
}

std::string quotation(const DispatchInfo& dispatch, SourceLine place) {
    const std::string source = sourceAt(dispatch, place);
    return source.empty() ? "" : "      " + base::printableLine(source) + '\n';
}

} // namespace

std::string fileOf(const DispatchInfo& dispatch, SourceLine place) {
    return place.file < dispatch.files.size() ? dispatch.files[place.file].name : "";
}

std::string sourceAt(const DispatchInfo& dispatch, SourceLine place) {
    if (place.line == 0 || place.file >= dispatch.files.size())
        return "";
    std::string_view text = dispatch.files[place.file].text;
    for (std::uint32_t line = 1; line < place.line && !text.empty(); ++line)
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    std::string line(text.substr(0, text.find_first_of("\r\n")));
    std::ranges::replace(line, '\t', ' ');
    return line.size() > longestQuotation ? line.substr(0, longestQuotation) + "..." : line;
}

// Runs of neighbours are written as their ends.
std::string coverageText(const DispatchInfo& dispatch, const KernelReport& report) {
    if (report.checkedGroups == report.totalGroups)
        return report.totalGroups == 1 ? "its one work-group"
                                       : fmt::format("all {} work-groups", report.totalGroups);
    std::string list;
    const std::vector<Index3>& groups = report.groups;
    const auto follows = [&](std::size_t at) {
        Index3 next = groups[at - 1];
        ++next.at[0];
        return next == groups[at];
    };
    for (std::size_t first = 0, end = 1; first < groups.size(); first = end++) {
        while (end < groups.size() && follows(end))
            ++end;
        list += (first == 0 ? ": " : "; ") + groups[first].text(dispatch.dimensions);
        if (end - first > 1)
            list += " to " + groups[end - 1].text(dispatch.dimensions);
    }
    return fmt::format("a sample of {} of the {} work-groups{}", report.checkedGroups,
                       report.totalGroups, list);
}

std::string obstaclesText(const DispatchInfo& dispatch, const std::vector<Obstacle>& obstacles) {
    std::string text;
    for (const auto& [feature, place] : obstacles)
        text += "  " +
                base::printableLine((place.line == 0 ? "" : placeText(dispatch, place) + ": ") +
                                    feature) +
                '\n' + quotation(dispatch, place);
    return text;
}

std::string reportText(const DispatchInfo& dispatch, const KernelReport& report) {
    const std::size_t axes = dispatch.dimensions;
    std::string text = fmt::format("{}, dispatch {}: {} work-items in groups of {}.\nChecked {}.\n",
                                   base::printableLine(dispatch.kernel), dispatch.number,
                                   dispatch.global.text(axes, 'x'), dispatch.group.text(axes, 'x'),
                                   coverageText(dispatch, report));
    for (const KernelFinding& finding : report.findings) {
        text += base::printable(
            fmt::format("\n{}: {}{}\n", finding.kind, finding.summary,
                        finding.count > 1 ? fmt::format(" ({} times)", finding.count) : ""));
        for (const Witness& witness : finding.witnesses)
            text += base::printable(fmt::format("  {}: work-item ({}) {}\n",
                                                placeText(dispatch, witness.place),
                                                witness.item.text(axes), witness.action)) +
                    quotation(dispatch, witness.place);
    }
    text += '\n';
    for (const OutputComparison& output : report.outputs) {
        text += base::printable(
            output.differing == 0
                ? fmt::format("{}: all {} simulated elements equal the device's.\n", output.name,
                              output.compared)
                : fmt::format("{}: {} of {} simulated elements differ from the device's. {}\n",
                              output.name, output.differing, output.compared, output.detail));
    }
    for (const auto* notes : {&dispatch.notes, &report.notes}) {
        for (const std::string& note : *notes)
            text += "Note: " + base::printableLine(note) + '\n';
    }
    if (!report.obstacles.empty())
        text += "The simulation stopped early:\n" + obstaclesText(dispatch, report.obstacles);
    const std::size_t count = report.findings.size();
    return text + (count == 0 ? "No findings.\n"
                              : fmt::format("{} finding{}.\n", count, count == 1 ? "" : "s"));
}

} // namespace stillframe::protocol
