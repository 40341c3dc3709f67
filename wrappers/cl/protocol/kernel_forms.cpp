#include "wrappers/cl/protocol/kernel_forms.h"

#include "protocol/forms/inspection_forms.h"

#include <algorithm>

namespace stillframe::protocol {
namespace {

Field indexIn(DispatchInfo& dispatch, Index3& index) {
    return {[&] { return index.text(dispatch.dimensions); },
            [&](std::string_view text) {
                std::uint32_t axis = 0;
                for (; axis < index.at.size() && !text.empty(); ++axis)
                    index.at[axis] = numberFrom<std::uint64_t>(takeUpTo(',', text));
                dispatch.dimensions = std::max(axis, 1U);
            }};
}

Form withPlace(Form form, DispatchInfo& dispatch, SourceLine& place) {
    const Field file([&] { return fileOf(dispatch, place); },
                     [&](std::string_view name) {
                         std::vector<KernelFile>& files = dispatch.files;
                         place.file =
                             std::ranges::find(files, name, &KernelFile::name) - files.begin();
                         if (place.file == files.size() && !name.empty())
                             files.push_back({std::string(name)});
                         else if (name.empty())
                             place.file = UINT32_MAX;
                     });
    return form.attribute("file", file).attribute("line", place.line);
}

void describeObstacles(Form form, DispatchInfo& dispatch, std::vector<Obstacle>& obstacles) {
    form.each("Obstacle", obstacles, [&](Form one, Obstacle& obstacle) {
        withPlace(one.text(obstacle.feature), dispatch, obstacle.place);
    });
}

void describeVariable(Form form, Variable& variable) {
    form.attribute("name", variable.name)
        .attribute("type", variable.type)
        .attribute("value", variable.value);
}

void readVariables(Form form, std::vector<Variable>& variables, std::uint32_t depth) {
    for (const Form one : form.children("Variable")) {
        describeVariable(one, variables.emplace_back(Variable{.depth = depth}));
        readVariables(one, variables, depth + 1);
    }
}

} // namespace

void describe(Form form, std::vector<Variable>& variables) {
    if (form.reading())
        return readVariables(form, variables, 0);
    std::vector<Form> open{form};
    for (Variable& variable : variables) {
        open.resize(std::min<std::size_t>(open.size(), variable.depth + 1), form);
        describeVariable(open.emplace_back(open.back().child("Variable")), variable);
    }
}

void describe(Form form, DispatchInfo& dispatch) {
    form.required("Kernel").text(dispatch.kernel);
    form.element("Dispatch", dispatch.number)
        .element("GlobalOffset", indexIn(dispatch, dispatch.offset))
        .element("GlobalSize", indexIn(dispatch, dispatch.global))
        .element("GroupSize", indexIn(dispatch, dispatch.group))
        .element("Options", dispatch.options)
        .each("File", dispatch.files, [](Form one, KernelFile& file) { one.text(file.name); });
    describe(form.child("Arguments"), dispatch.arguments);
    form.each("Memory", dispatch.memories, [](Form one, KernelMemory& memory) {
        one.attribute("name", memory.name)
            .attribute("space", memory.space)
            .attribute("type", memory.type)
            .attribute("count", memory.count);
    });
    describeObstacles(form, dispatch, dispatch.obstacles);
    form.elements("Note", dispatch.notes);
}

void describe(Form form, KernelCheck& check) {
    KernelReport& report = check.report;
    form.required("Checked")
        .text(check.coverage)
        .attribute("groups", report.checkedGroups)
        .attribute("of", report.totalGroups);
    form.each("Finding", report.findings, [&](Form one, KernelFinding& finding) {
        one.attribute("kind", finding.kind)
            .attribute("count", finding.count)
            .element("Summary", finding.summary)
            .each("Witness", finding.witnesses, [&](Form seen, Witness& witness) {
                withPlace(seen.text(witness.action), check.dispatch, witness.place)
                    .attribute("item", indexIn(check.dispatch, witness.item));
            });
    });
    form.each("Output", report.outputs, [](Form one, OutputComparison& output) {
        one.text(output.detail)
            .attribute("name", output.name)
            .attribute("compared", output.compared)
            .attribute("differing", output.differing);
    });
    describeObstacles(form, check.dispatch, report.obstacles);
    form.element("Printed", unlessEmpty(report.printed)).elements("Note", report.notes);
}

void describe(Form form, DispatchInfo& dispatch, KernelStop& stop) {
    form.required("Reason").text(stop.reason);
    form.element("WorkItem", indexIn(dispatch, stop.moment.item))
        .element("LocalItem", indexIn(dispatch, stop.localItem))
        .element("WorkGroup", indexIn(dispatch, stop.group))
        .each("Frame", stop.stack,
              [&](Form one, StackFrame& frame) {
                  withPlace(one.text(derived(sourceAt(dispatch, frame.place))), dispatch,
                            frame.place)
                      .attribute("function", frame.function);
              })
        .element("Note", unlessEmpty(stop.note));
}

void describe(Form form, DispatchInfo& dispatch, std::vector<BreakPoint>& points) {
    form.each("BreakPoint", points, [&](Form one, BreakPoint& point) {
        withPlace(one.text(point.condition), dispatch, point.place);
    });
}

void describe(Form form, DispatchInfo& dispatch, std::vector<ItemValue>& values) {
    form.each("WorkItem", values, [&](Form one, ItemValue& entry) {
        std::string text = entry.value.value_or("");
        bool reached = entry.value.has_value();
        one.text(text).attribute("id", indexIn(dispatch, entry.item)).attribute("reached", reached);
        if (one.reading() && reached)
            entry.value = text;
    });
}

void write(Element parent, const DispatchInfo& dispatch, const KernelReport& report) {
    write(parent, KernelCheck{dispatch, report, coverageText(dispatch, report)});
}

void write(Element parent, const MemoryRows& table, std::uint64_t firstRow) {
    RowPage page{table.memory.count};
    for (const MemoryRow& row : table.rows) {
        page.rows.push_back(
            {firstRow++, {{"before", row.before}, {"now", row.now}, {"device", row.device}}});
        std::erase_if(page.rows.back().cells,
                      [](const RowPage::Cell& cell) { return cell.text.empty(); });
    }
    parent.add("Space", table.memory.space);
    parent.add("Type", table.memory.type);
    write(parent, page);
}

} // namespace stillframe::protocol
