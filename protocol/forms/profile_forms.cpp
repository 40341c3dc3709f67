#include "protocol/forms/profile_forms.h"

#include "base/text.h"
#include "protocol/forms/outline_forms.h"
#include "protocol/forms/text_forms.h"
#include "protocol/forms/xml_forms.h"

#include <array>
#include <fmt/core.h>
#include <set>

namespace stillframe::protocol {
namespace {

constexpr std::array callKinds{"upload", "read-back", "copy",  "mipmaps", "compile", "creation",
                               "wait",   "submit",    "other", "draws",   "present", "own-code"};

Field milliseconds(std::optional<double>& time) {
    return Field::ifAny(time, [](double& value) { return decimal(value, millisecondsText); });
}

void describeTimes(Form form, Times& times) {
    std::optional<double> lowest;
    std::optional<double> median;
    std::optional<double> highest;
    if (!times.empty())
        std::tie(lowest, median, highest) =
            std::tuple(times.lowest(), times.median(), times.highest());
    form.attribute("median", milliseconds(median))
        .attribute("min", milliseconds(lowest))
        .attribute("max", milliseconds(highest));
    if (form.reading() && lowest && median && highest)
        times.runs = {*lowest, *median, *highest};
}

void describeCells(Form form, const CounterTable& table, CounterRow& row) {
    if (form.reading())
        row.values.resize(table.columns.size());
    for (std::size_t column = 0; column < table.columns.size(); ++column)
        form.element(table.columns[column].name, {[&] { return counterCell(table, row, column); },
                                                  [&](std::string_view text) {
                                                      if (!text.empty())
                                                          row.values[column] =
                                                              numberFrom<double>(text);
                                                  }});
}

void describeSpreads(Form form, std::vector<CounterRow>& rows) {
    const std::vector<Form> found = form.children();
    for (std::size_t at = 0; at < rows.size() && (!form.reading() || at < found.size()); ++at) {
        const Form spread = form.reading() ? found[at] : form.child("spread");
        describeTimes(spread.attribute("draw", rows[at].draw), rows[at].times);
    }
}

void describeCost(Form form, CallCost& cost) {
    form.text(cost.call)
        .attribute("kind", oneOf(cost.kind, callKinds))
        .attribute("count", cost.count)
        .attribute("line", cost.line)
        .attribute("draw", cost.draw);
    describeTimes(form, cost.times);
    form.attribute("inProgram", milliseconds(cost.inProgram))
        .attribute("replayed", onlyIf(!cost.replayed, cost.replayed));
}

void describeTiming(Form form, std::string& method, std::string& reason, const Field& repeats) {
    form.childIf(!method.empty(), "timing")
        .element("method", method)
        .element("reason", reason)
        .element("repeats", repeats);
}

void describeConditions(Form form, CounterTable& table) {
    describeTimes(form.childIf(!table.frameTime.empty(), "FrameTime"), table.frameTime);
    describeTiming(form, table.timingMethod, table.timingReason, table.repeats);
    form.elements("Warning", table.warnings);
    describeExperimentCount(form, table.experiments);
}

void describeTrial(Form form, const char* name, Trial& trial) {
    const Form element = form.childNamed("Trial", name);
    describeTimes(element, trial.times);
    element.attribute("samples", trial.samplesPassed)
        .attribute("skipped", onlyIf(trial.times.empty(), trial.whyNot));
}

void forEachTotal(auto& totals, const auto& visit) {
    visit("All", totals.all);
    for (const auto& [kind, list] :
         {std::pair("Pass", &totals.passes), std::pair("Marker", &totals.markers),
          std::pair("Program", &totals.programs)})
        for (auto& total : *list)
            visit(kind, total);
}

} // namespace

const char* nameOf(CallCost::Kind kind) {
    return callKinds.at(std::size_t(kind));
}

Field kindField(CallCost::Kind& kind) {
    return oneOf(kind, callKinds);
}

void describe(Form form, CounterSet& set) {
    form.required("counterset").each("counter", set.counters, [](Form one, Counter& counter) {
        one.element("name", counter.name)
            .element("description", counter.description)
            .element("datatype", counter.dataType)
            .element("usage", counter.usage);
    });
    form.child("hwinfo").element("devicedesc", set.device);
}

void describe(Form form, CounterTable& table, std::vector<Event>& events) {
    std::set<std::uint32_t> measured;
    form.required("frame").each("DrawCall", table.rows, [&](Form one, CounterRow& row) {
        describeCells(one.element("Index", row.draw), table, row);
        measured.insert(row.draw);
    });
    const Form list = form.child("drawcalllist");
    for (Event& event : events) {
        if (event.kind == Event::Kind::Draw && measured.contains(event.draw))
            describe(list.child("drawcall"), event);
    }
    // Apart from <frame>, where PerfStudio's clients expect nothing but counters.
    describeSpreads(form.childIf(table.repeats != 0, "spreads"), table.rows);
    form.optional("othercalls", table.otherCalls, [](Form all, std::vector<CallCost>& costs) {
        all.each("call", costs, describeCost);
    });
    describeConditions(form, table);
}

void describe(Form form, CounterTable& table) {
    std::vector<Event> none;
    describe(form, table, none);
}

void describe(Form form, JudgedBounds& judged) {
    Bounds& bounds = judged.bounds;
    form.required("Bound").text(judged.verdict.bound);
    form.element("Reason", judged.verdict.reason);
    describeTrial(form, "Unchanged", bounds.unchanged);
    describeTrial(form, "TinyTextures", bounds.tinyTextures);
    describeTrial(form, "TrivialShader", bounds.trivialShader);
    describeTrial(form, "OnePixel", bounds.onePixel);
    describeTiming(form, bounds.timingMethod, bounds.timingReason,
                   derived(std::to_string(bounds.unchanged.times.runs.size())));
    form.elements("Warning", judged.warnings);
    describeExperimentCount(form, judged.experiments);
}

void writeConditions(Element parent, CounterTable table) {
    describeConditions(parent, table);
}

void writeTotals(Element parent, Totals totals, const CounterTable& table) {
    forEachTotal(totals, [&](const char* kind, Total& total) {
        const Form form = parent.add(kind);
        describeDraws(form, total.name, total.draws);
        describeCells(form, table, total.sums);
        describeTimes(form.childIf(!total.sums.times.empty(), "spread"), total.sums.times);
        describeTimes(form.childIf(!total.otherCalls.empty(), "OtherCalls"), total.otherCalls);
    });
    writeConditions(parent, table);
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
