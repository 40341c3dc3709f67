// FP: counters for each draw.
#include "protocol/data/counter_passes.h"
#include "protocol/forms/profile_forms.h"
#include "protocol/forms/text_forms.h"
#include "server/analysis/counter_choice.h"
#include "server/analysis/outline.h"
#include "server/analysis/totals.h"
#include "server/analysis/verdict.h"
#include "server/routes/routes.h"
#include "server/support/words.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace stillframe::server::routes {
namespace {

using analysis::Positions;
using Counters = std::vector<protocol::Counter>;

const Counters& offered(Request& request) {
    return request.capture().counters(request.caller()).counters;
}

Positions selected(Request& request) {
    const debuggee::Settings settings = request.settings().lock().value;
    if (!settings.countersChosen)
        return analysis::defaultCounters(offered(request));
    return settings.counters.empty() ? analysis::allCounters(offered(request)) : settings.counters;
}

std::string selectionText(Request& request) {
    const debuggee::Settings settings = request.settings().lock().value;
    if (!settings.countersChosen)
        return "Default";
    return settings.counters.empty() ? "All" : fmt::to_string(fmt::join(settings.counters, ","));
}

Reply selectCounters(Request& request) {
    if (!request.hasValue() && request.settings()->countersChosen)
        return routing::textReply(selectionText(request));
    const Counters& counters = offered(request);
    if (!request.hasValue())
        return routing::textReply(selected(request).size() == counters.size() ? "All" : "Portable");
    const Value value = request.value();
    const bool chosen = !value.text().empty() && !sameName(value.text(), "Default");
    const Positions positions = chosen && !sameName(value.text(), "All")
                                    ? analysis::chooseCounters(counters, value)
                                    : Positions();
    {
        const auto settings = request.settings().lock();
        settings.value.counters = positions;
        settings.value.countersChosen = chosen;
    }
    return routing::textReply(fmt::format("OK,{}", planPasses(counters, selected(request)).size()));
}

template <class Question>
Question withRepeats(Request& request, Question question) {
    if (const auto repeats = request.argument("repeats"))
        question.repeats = repeats->integer(analysis::fewestRepeats, analysis::mostRepeats);
    return question;
}

protocol::Profile ofRange(Request& request, std::uint32_t first, std::uint32_t last) {
    return withRepeats(request, protocol::Profile{{}, selected(request), first, last});
}

// The draws FIRST,LAST that the command's value or `range` gives, or those of `frame`, or else all.
protocol::Profile ofRequest(Request& request) {
    const std::optional<Value> range =
        request.hasValue() ? request.value() : request.argument("range");
    if (const std::uint64_t number = chosenFrame(request); number != 0 && !range) {
        const protocol::ListedFrame& frame =
            request.capture().listedFrame(number, request.caller());
        protocol::Profile question = ofRange(request, frame.drawsBefore + 1, frame.lastDraw());
        question.frame = number;
        return question;
    }
    if (!range)
        return ofRange(request, 1, request.drawCount());
    const std::vector<Value> ends = range->list();
    if (ends.size() != 2)
        range->reject("the first and the last draw, as in 2,5");
    const std::uint32_t first = ends[0].integer(1, request.drawCount());
    return ofRange(request, first, ends[1].integer(first, request.drawCount()));
}

// Where times are taken at all, those of the calls between the draws too.
protocol::Profile withOtherCalls(protocol::Profile question) {
    question.otherCalls = std::ranges::count(question.counters, 0U) != 0;
    return question;
}

// The draws' times from one replay, to be shown until all has been measured.
protocol::Profile quickIfAsked(Request& request, protocol::Profile question) {
    if (!request.flag("quick"))
        return question;
    return {{}, {0}, question.firstDraw, question.lastDraw, 1, false, false, question.frame, true};
}

protocol::CounterTable measure(Request& request, const protocol::Profile& question) {
    const std::uint32_t experiments = request.capture().experimentCount();
    protocol::CounterTable table = request.capture().profile(question, request.caller());
    table.experiments = experiments;
    if (question.quick)
        table.warnings.emplace_back(
            "These are first figures, from one run, so their spread is not known.");
    else if (!question.counters.empty() && !request.settings()->countersChosen)
        if (const std::size_t left = offered(request).size() - question.counters.size())
            table.warnings.push_back(fmt::format(
                "The driver has {} more, which would take too many replays. Choose among them "
                "with FP/CounterSelect.txt.",
                counted(left, "counter")));
    return table;
}

void writeMeasured(Request& request, Element xml, const protocol::Profile& question) {
    const protocol::CounterTable table = measure(request, question);
    write(xml, table, request.events());
}

void profileDraw(Request& request, Element xml) {
    const std::uint32_t draw = request.value().integer(1, request.drawCount());
    writeMeasured(request, xml, ofRange(request, draw, draw));
}

void profileRange(Request& request, Element xml) {
    writeMeasured(request, xml, quickIfAsked(request, withOtherCalls(ofRequest(request))));
}

protocol::Totals totalsOf(Request& request, const protocol::CounterTable& table) {
    return analysis::addUp(table, analysis::outlineOf(request.capture(), request.caller()));
}

void totalsXml(Request& request, Element xml) {
    const protocol::CounterTable table = measure(request, withOtherCalls(ofRequest(request)));
    writeTotals(xml, totalsOf(request, table), table);
}

Reply totalsTable(Request& request) {
    const protocol::CounterTable table = measure(request, withOtherCalls(ofRequest(request)));
    return routing::textReply(totalsCsv(totalsOf(request, table), table), "text/csv");
}

void frameTime(Request& request, Element xml) {
    const std::uint64_t frame = chosenFrame(request);
    const protocol::Profile question{.wholeFrame = true,
                                     .frame = frame != 0 ? frame : request.capture().mainFrame()};
    const protocol::CounterTable table = measure(request, withRepeats(request, question));
    writeConditions(xml, table);
}

void bounds(Request& request, Element xml) {
    const std::uint32_t draw = request.value().integer(1, request.drawCount());
    const std::uint32_t experiments = request.capture().experimentCount();
    const protocol::Bounds trials =
        request.ask(withRepeats(request, protocol::GetBounds{{}, draw}));
    write(xml, protocol::JudgedBounds{analysis::judge(trials), trials, experiments});
}

} // namespace

void addFrameProfiler(Node& api) {
    Node& fp = api.layer("FP", "FrameProfiler", "Frame Profiler");
    fp.arguments = {"repeats"};
    fp.xml("CounterInfo.xml", "The counters that the driver has",
           [](Request& request, Element xml) {
               write(xml, request.capture().counters(request.caller()));
           });
    fp.command("CounterSelect.txt", "Chooses counters, as in 0,2 or All", selectCounters).get =
        selectionText;
    fp.xml("Profiler.xml", "Measures every draw", profileRange)
        .withArguments({"range", "frame", "quick"});
    fp.command("Profiler.csv", "The same as a table",
               [](Request& request) {
                   return routing::textReply(
                       counterCsv(measure(request, quickIfAsked(request, ofRequest(request)))),
                       "text/csv");
               })
        .withTag("ProfilerCSV")
        .withArguments({"range", "frame", "quick"});
    fp.xml("DrawcallProfiler.xml", "Measures one draw", profileDraw).withValue();
    fp.xml("ProfileRange.xml", "Measures the draws FIRST,LAST", profileRange).withValue();
    fp.xml("Totals.xml", "The counters added up by pass, marker and program", totalsXml)
        .withArguments({"range", "frame"});
    fp.command("Totals.csv", "The same as a table", totalsTable)
        .withTag("TotalsCSV")
        .withArguments({"range", "frame"});
    fp.xml("FrameTime.xml", "How long the whole frame takes", frameTime).withArguments({"frame"});
    fp.xml("Bounds.xml", "What most of one draw's time goes to", bounds).withValue();
}

} // namespace stillframe::server::routes
