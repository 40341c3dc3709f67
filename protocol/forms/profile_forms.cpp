#include "protocol/forms/profile_forms.h"

#include "base/text.h"
#include "protocol/forms/text_forms.h"
#include "protocol/forms/xml_forms.h"

#include <array>
#include <fmt/core.h>

namespace stillframe::protocol {
namespace {

Element addNamed(Element parent, std::string_view tag, const std::string& name,
                 const DrawSet& draws) {
    Element element =
        parent.add(tag).attribute("name", name).attribute("draws", std::to_string(draws.count));
    if (draws.count != 0)
        element.attribute("first", std::to_string(draws.first))
            .attribute("last", std::to_string(draws.last));
    return element;
}

Element addNode(Element parent, const OutlineNode& node, const Outline& outline) {
    switch (node.kind) {
    case OutlineNode::Kind::Pass:
        return addNamed(parent, "Pass", node.name, node.draws);
    case OutlineNode::Kind::Group: {
        Element group = addNamed(parent, "Group", node.name, node.draws);
        return node.unclosed ? group.attribute("unclosed", "TRUE") : group;
    }
    case OutlineNode::Kind::Marker:
        return parent.add("Marker")
            .attribute("name", node.name)
            .attribute("after", std::to_string(node.after));
    default:
        const OutlinedDraw& draw = outline.draws[node.after];
        return parent.add("Draw")
            .attribute("index", std::to_string(node.draws.first))
            .attribute("call", node.name)
            .attribute("program", draw.program)
            .attribute("pass", std::to_string(draw.pass + 1));
    }
}

void forEachTotal(const Totals& totals, const auto& visit) {
    visit("All", totals.all);
    for (const auto& [kind, list] :
         {std::pair("Pass", &totals.passes), std::pair("Marker", &totals.markers),
          std::pair("Program", &totals.programs)})
        for (const Total& total : *list)
            visit(kind, total);
}

void addTrial(Element parent, const char* name, const Trial& trial) {
    Element element = parent.add("Trial").attribute("name", name);
    write(element, trial.times);
    if (trial.samplesPassed)
        element.attribute("samples", std::to_string(*trial.samplesPassed));
    if (trial.times.empty())
        element.attribute("skipped", trial.whyNot);
}

} // namespace

void write(Element element, const Times& times) {
    if (!times.empty())
        element.attribute("median", millisecondsText(times.median()))
            .attribute("min", millisecondsText(times.lowest()))
            .attribute("max", millisecondsText(times.highest()));
}

const char* nameOf(CallCost::Kind kind) {
    constexpr std::array names{"upload",   "read-back", "copy",   "mipmaps", "compile",
                               "creation", "wait",      "submit", "other"};
    return names.at(std::size_t(kind));
}

void write(Element parent, const CallCost& cost) {
    Element element = parent.add("call", cost.call);
    element.attribute("kind", nameOf(cost.kind))
        .attribute("count", std::to_string(cost.count))
        .attribute("line", std::to_string(cost.line))
        .attribute("draw", std::to_string(cost.draw));
    write(element, cost.times);
    if (cost.inProgram)
        element.attribute("inProgram", millisecondsText(*cost.inProgram));
    if (!cost.replayed)
        element.attribute("replayed", "FALSE");
}

void write(Element parent, const Outline& outline) {
    std::vector<Element> elements;
    elements.reserve(outline.nodes.size());
    for (const OutlineNode& node : outline.nodes)
        elements.push_back(addNode(node.parent == OutlineNode::top ? parent : elements[node.parent],
                                   node, outline));
    for (const std::string& warning : outline.warnings)
        parent.add("Warning", warning);
}

void write(Element parent, const std::vector<Pass>& passes) {
    for (const Pass& pass : passes)
        addNamed(parent, "Pass", pass.name, pass.draws);
}

void write(Element parent, const Totals& totals, const CounterTable& table) {
    forEachTotal(totals, [&](const char* kind, const Total& total) {
        Element element = addNamed(parent, kind, total.name, total.draws);
        for (std::size_t column = 0; column < table.columns.size(); ++column)
            element.add(table.columns[column].name, counterCell(table, total.sums, column));
        if (!total.sums.times.empty())
            write(element.add("spread"), total.sums.times);
        if (!total.otherCalls.empty())
            write(element.add("OtherCalls"), total.otherCalls);
    });
    writeConditions(parent, table);
}

void write(Element parent, const Bounds& bounds, const Verdict& verdict) {
    parent.add("Bound", verdict.bound);
    parent.add("Reason", verdict.reason);
    addTrial(parent, "Unchanged", bounds.unchanged);
    addTrial(parent, "TinyTextures", bounds.tinyTextures);
    addTrial(parent, "TrivialShader", bounds.trivialShader);
    addTrial(parent, "OnePixel", bounds.onePixel);
    writeConditions(parent, {.timingMethod = bounds.timingMethod,
                             .timingReason = bounds.timingReason,
                             .repeats = std::uint32_t(bounds.unchanged.times.runs.size())});
}

std::string totalsCsv(const Totals& totals, const CounterTable& table) {
    std::string csv = "By,Name,Draws,First,Last" + counterCsvHeadings(table) +
                      (table.otherCalls ? ",OtherCalls,OtherCallsMin,OtherCallsMax\n" : "\n");
    forEachTotal(totals, [&](const char* kind, const Total& total) {
        csv += fmt::format("{},{},{},{},{}{}", kind, base::csvCell(total.name), total.draws.count,
                           total.draws.first, total.draws.last, counterCsvCells(table, total.sums));
        if (const Times& other = total.otherCalls; !other.empty())
            csv += fmt::format(",{},{},{}", millisecondsText(other.median()),
                               millisecondsText(other.lowest()), millisecondsText(other.highest()));
        csv += '\n';
    });
    return csv;
}

} // namespace stillframe::protocol
