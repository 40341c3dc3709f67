// `profile`: what a saved frame costs, and whether that is within a budget.
#include "base/text.h"
#include "protocol/forms/profile_forms.h"
#include "protocol/forms/text_forms.h"
#include "server/analysis/counter_choice.h"
#include "server/analysis/outline.h"
#include "server/analysis/totals.h"
#include "server/commands/baseline.h"
#include "server/commands/commands.h"
#include "server/commands/output_file.h"
#include "server/support/log.h"
#include "server/support/words.h"

#include <algorithm>

namespace stillframe::server::commands {
namespace {

using base::printableLine;
using protocol::Times;
using server::replay::Capture;

struct Line {
    Times times;
    std::string count; // a draw's number, or how many there are
    std::string name;
};

void printCostliest(const char* countHeading, const char* nameHeading, std::vector<Line> lines,
                    const Times& sum, std::size_t most) {
    std::erase_if(lines, [](const Line& line) { return line.times.empty(); });
    if (lines.empty())
        return;
    std::ranges::stable_sort(lines, std::greater(),
                             [](const Line& line) { return line.times.median(); });
    fmt::print("\n{:>6} {:>10} {:>10} {:>10} {:>6}  {}\n", countHeading, "ms", "min", "max",
               "share", nameHeading);
    for (const auto& [times, count, name] : std::span(lines).first(std::min(most, lines.size()))) {
        const bool whole = !sum.empty() && sum.median() > 0;
        fmt::print("{:>6} {:10.4f} {:10.4f} {:10.4f} {:>6}  {}\n", count, times.median(),
                   times.lowest(), times.highest(),
                   whole ? fmt::format("{:.1f}%", 100 * times.median() / sum.median()) : "",
                   printableLine(name));
    }
    if (lines.size() > most)
        fmt::print("{:>6} and {} more\n", "", lines.size() - most);
}

// Of its draws and its other calls.
Times allTimeOf(const protocol::Total& total) {
    Times times = total.draws.count == 0 ? total.otherCalls : total.sums.times;
    if (total.draws.count != 0 && times.runs.size() == total.otherCalls.runs.size())
        std::ranges::transform(times.runs, total.otherCalls.runs, times.runs.begin(), std::plus());
    return times;
}

std::vector<Line> linesOf(const std::vector<protocol::CallCost>& costs,
                          const protocol::Outline& outline) {
    const std::vector<std::size_t> groups = analysis::groupNodes(outline);
    std::vector<Line> lines;
    for (const protocol::CallCost& cost : costs) {
        std::string name = fmt::format("{}, {}", nameOf(cost.kind), cost.call);
        if (cost.byItself) {
            const std::string path = analysis::markerPath(outline, groups.at(cost.group));
            name += fmt::format(", line {}{}{}", cost.line, path.empty() ? "" : ", ", path);
        }
        if (!cost.replayed)
            name += "; as in the program";
        lines.push_back({cost.times, std::to_string(cost.count), std::move(name)});
    }
    return lines;
}

std::string timesText(const Times& times) {
    return fmt::format("{:.3f} ms ({:.3f} to {:.3f} in {} runs)", times.median(), times.lowest(),
                       times.highest(), times.runs.size());
}

void printTables(const protocol::CounterTable& table, const protocol::Outline& outline,
                 std::size_t most) {
    const protocol::Totals totals = analysis::addUp(table, outline);
    const Times sum = allTimeOf(totals.all);
    const auto otherCalls = table.otherCalls.value_or(std::vector<protocol::CallCost>());
    if (!totals.all.sums.times.empty())
        fmt::print("Sum of {}, each by itself: {}\n", counted(table.rows.size(), "draw"),
                   timesText(totals.all.sums.times));
    if (!totals.all.otherCalls.empty())
        fmt::print("Sum of the other calls: {}\n", timesText(totals.all.otherCalls));
    if (!table.timingReason.empty())
        fmt::print("{}\n", table.timingReason);
    std::vector<Line> draws;
    for (const protocol::CounterRow& row : table.rows) {
        const protocol::OutlinedDraw& draw = outline.draws.at(row.draw - 1);
        const std::string path = analysis::markerPath(outline, draw.node);
        draws.push_back({row.times, std::to_string(row.draw),
                         fmt::format("{}, {}, {}", outline.nodes[draw.node].name, draw.program,
                                     path.empty() ? fmt::format("pass {}", draw.pass + 1) : path)});
    }
    printCostliest("draw", "call, program, place", std::move(draws), sum, most);
    printCostliest("calls", "kind, other call", linesOf(otherCalls, outline), sum, most);
    for (const auto& [heading, list] :
         {std::pair("pass", &totals.passes), std::pair("marker", &totals.markers),
          std::pair("program", &totals.programs)}) {
        std::vector<Line> lines;
        for (const protocol::Total& total : *list)
            lines.push_back({allTimeOf(total), std::to_string(total.draws.count), total.name});
        printCostliest("draws", heading, std::move(lines), sum, most);
    }
}

protocol::Profile question(Capture& capture, const Options& options, Caller& caller) {
    const std::uint32_t count = capture.drawCount(caller);
    protocol::Profile profile{
        .repeats = options.timingRepeats, .wholeFrame = true, .otherCalls = true};
    profile.frame = options.frame != 0 ? options.frame : capture.mainFrame();
    if (const auto range = options.drawRange; range && options.frame == 0) {
        const auto first = Value("--draws", std::to_string(range->first)).integer(1, count);
        for (const protocol::ListedFrame& one : capture.listedFrames(caller))
            profile.frame = one.holds(first) ? one.number : profile.frame;
    }
    const protocol::ListedFrame& frame = capture.listedFrame(profile.frame, caller);
    profile.firstDraw = frame.drawsBefore + 1;
    profile.lastDraw = frame.lastDraw();
    if (const auto range = options.drawRange) {
        const auto within = [&](std::uint64_t draw) {
            return Value("--draws", std::to_string(draw))
                .integer(frame.drawsBefore + 1, frame.lastDraw());
        };
        profile.firstDraw = within(range->first);
        profile.lastDraw = within(range->second);
    }
    // GPUTime always, since the tables rank by it; the rest only for a file or for JSON.
    profile.counters = analysis::chooseCounters(capture.counters(caller).counters,
                                                Value("--counters", "0," + options.counters));
    if (options.output.empty() && !options.json)
        profile.counters.resize(1);
    return profile;
}

void printBudget(const Times& frame, double budget) {
    fmt::print("\nThe frame is {} its budget of {} ms: it takes {:.3f} ms.\n",
               frame.median() <= budget ? "within" : "over", budget, frame.median());
    if (frame.lowest() <= budget && budget < frame.highest())
        fmt::print("Its runs lie on both sides of the budget, so the next verdict may differ.\n");
}

Json jsonOf(const Times& times) {
    return times.empty() ? Json()
                         : Json::object({{"median", times.median()},
                                         {"min", times.lowest()},
                                         {"max", times.highest()},
                                         {"runs", times.runs.size()}});
}

std::vector<Json> drawsAsJson(const protocol::CounterTable& table,
                              const protocol::Outline& outline) {
    std::vector<Json> draws;
    for (const protocol::CounterRow& row : table.rows) {
        const protocol::OutlinedDraw& draw = outline.draws.at(row.draw - 1);
        Json::Members counters;
        for (std::size_t column = 0; column < row.values.size(); ++column)
            counters.emplace_back(table.columns.at(column).name, row.values[column]);
        draws.push_back(Json::object({{"draw", row.draw},
                                      {"call", outline.nodes[draw.node].name},
                                      {"program", draw.program},
                                      {"markers", analysis::markerPath(outline, draw.node)},
                                      {"ms", jsonOf(row.times)},
                                      {"counters", Json::object(counters)}}));
    }
    return draws;
}

} // namespace

int profile(Runtime& runtime, const Options& options) {
    Terminal terminal(runtime);
    Capture capture(runtime, options.file, Capture::File::Kept);
    OutputFile::spare(options.baseline, options.output);
    OutputFile csv(options.output, options.file);
    capture.verify(terminal);
    const protocol::Profile wanted = question(capture, options, terminal);
    warnIfUnfaithful(capture.checkFidelity(wanted.frame, terminal));
    std::optional<BaselineCheck> baseline;
    if (!options.baseline.empty())
        baseline.emplace(runtime, options, terminal);
    const protocol::Outline outline = analysis::outlineOf(capture, terminal);
    const protocol::CounterTable table = capture.profile(wanted, terminal);
    for (const std::string& warning : table.warnings)
        tell("warning: {}", warning);

    const std::string text = counterCsv(table);
    csv.save(protocol::Bytes(text.begin(), text.end()));
    if (baseline)
        baseline->measure(capture, wanted.frame, terminal);
    const bool passed = (!options.budget || table.frameTime.median() <= *options.budget) &&
                        (!baseline || baseline->passed());
    if (options.json) {
        Json::object({{"passed", passed},
                      {"frame", wanted.frame},
                      {"driver", capture.counters(terminal).device},
                      {"ms", jsonOf(table.frameTime)},
                      {"budget", options.budget},
                      {"baseline", baseline ? baseline->json() : Json()},
                      {"timingNote", table.timingReason},
                      {"warnings", table.warnings},
                      {"draws", drawsAsJson(table, outline)}})
            .print();
        return passed ? 0 : 1;
    }
    if (capture.frames().size() > 1)
        fmt::print("Frame {}; --frame chooses another.\n", wanted.frame);
    fmt::print("Driver: {}\n", printableLine(capture.counters(terminal).device));
    fmt::print("Whole frame: {}\n", timesText(table.frameTime));
    printTables(table, outline, options.top);
    if (options.budget)
        printBudget(table.frameTime, *options.budget);
    if (baseline)
        fmt::print("\n{}\n", baseline->sentence());
    return passed ? 0 : 1;
}

} // namespace stillframe::server::commands
