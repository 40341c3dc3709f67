#include "wrappers/cl/protocol/kernel_forms.h"

#include "base/text.h"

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

std::string quotation(const DispatchInfo& dispatch, SourceLine place) {
    const std::string source = sourceAt(dispatch, place);
    return source.empty() ? "" : "      " + base::printableLine(source) + '\n';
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

void writeObstacles(Element parent, const DispatchInfo& dispatch,
                    const std::vector<Obstacle>& obstacles) {
    for (const Obstacle& obstacle : obstacles)
        withPlace(parent.add("Obstacle", obstacle.feature), dispatch, obstacle.place);
}

} // namespace

Element withPlace(Element element, const DispatchInfo& dispatch, SourceLine place) {
    return element
        .attribute("file",
                   place.file < dispatch.files.size() ? dispatch.files[place.file].name : "")
        .attribute("line", std::to_string(place.line));
}

void write(Element parent, const DispatchInfo& dispatch) {
    parent.add("Kernel", dispatch.kernel);
    parent.add("Dispatch", dispatch.number);
    parent.add("GlobalOffset", dispatch.offset.text(dispatch.dimensions));
    parent.add("GlobalSize", dispatch.global.text(dispatch.dimensions));
    parent.add("GroupSize", dispatch.group.text(dispatch.dimensions));
    parent.add("Options", dispatch.options);
    for (const KernelFile& file : dispatch.files)
        parent.add("File", file.name);
    write(parent.add("Arguments"), dispatch.arguments);
    for (const KernelMemory& memory : dispatch.memories)
        parent.add("Memory")
            .attribute("name", memory.name)
            .attribute("space", memory.space)
            .attribute("type", memory.type)
            .attribute("count", std::to_string(memory.count));
    writeObstacles(parent, dispatch, dispatch.obstacles);
    for (const std::string& note : dispatch.notes)
        parent.add("Note", note);
}

void write(Element parent, const DispatchInfo& dispatch, const KernelReport& report) {
    parent.add("Checked", coverageText(dispatch, report))
        .attribute("groups", std::to_string(report.checkedGroups))
        .attribute("of", std::to_string(report.totalGroups));
    for (const KernelFinding& finding : report.findings) {
        Element element = parent.add("Finding")
                              .attribute("kind", finding.kind)
                              .attribute("count", std::to_string(finding.count));
        element.add("Summary", finding.summary);
        for (const Witness& witness : finding.witnesses)
            withPlace(element.add("Witness", witness.action), dispatch, witness.place)
                .attribute("item", witness.item.text(dispatch.dimensions));
    }
    for (const OutputComparison& output : report.outputs)
        parent.add("Output", output.detail)
            .attribute("name", output.name)
            .attribute("compared", std::to_string(output.compared))
            .attribute("differing", std::to_string(output.differing));
    writeObstacles(parent, dispatch, report.obstacles);
    if (!report.printed.empty())
        parent.add("Printed", report.printed);
    for (const std::string& note : report.notes)
        parent.add("Note", note);
}

void write(Element parent, const DispatchInfo& dispatch, const KernelStop& stop) {
    parent.add("Reason", stop.reason);
    parent.add("WorkItem", stop.moment.item.text(dispatch.dimensions));
    parent.add("LocalItem", stop.localItem.text(dispatch.dimensions));
    parent.add("WorkGroup", stop.group.text(dispatch.dimensions));
    for (const StackFrame& frame : stop.stack)
        withPlace(parent.add("Frame", sourceAt(dispatch, frame.place)), dispatch, frame.place)
            .attribute("function", frame.function);
    if (!stop.note.empty())
        parent.add("Note", stop.note);
}

void write(Element parent, const std::vector<Variable>& variables) {
    std::vector<Element> open{parent};
    for (const Variable& variable : variables) {
        open.resize(std::min<std::size_t>(open.size(), variable.depth + 1), parent);
        open.push_back(open.back()
                           .add("Variable")
                           .attribute("name", variable.name)
                           .attribute("type", variable.type)
                           .attribute("value", variable.value));
    }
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
