// FP: counters for each draw.
#include "protocol/text_forms.h"
#include "protocol/xml_forms.h"
#include "server/routes/routes.h"
#include "server/words.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>
#include <set>

namespace stillframe::server::routes {
namespace {

using Counters = std::vector<protocol::Counter>;
using Positions = std::vector<std::uint32_t>;

const Counters& offered(Request& request) {
    return request.capture().counters(request.caller()).counters;
}

Positions selected(Request& request) {
    Positions positions = request.settings()->counters;
    if (positions.empty()) {
        positions.resize(offered(request).size());
        std::iota(positions.begin(), positions.end(), 0);
    }
    return positions;
}

std::uint32_t positionOf(const Counters& counters, const Value& value) {
    for (std::uint32_t position = 0; position < counters.size(); ++position) {
        if (sameName(counters[position].name, value.text()) ||
            value.text() == std::to_string(position))
            return position;
    }
    value.reject(fmt::format("All, or names or positions (from 0) of the {} in CounterInfo.xml",
                             counted(counters.size(), "counter")));
}

std::string selectionText(Request& request) {
    const Positions positions = request.settings()->counters;
    return positions.empty() ? "All" : fmt::to_string(fmt::join(positions, ","));
}

Reply selectCounters(Request& request) {
    if (!request.hasValue())
        return routing::textReply(selectionText(request));
    const Counters& counters = offered(request);
    const Value value = request.value();
    Positions positions;
    if (!value.text().empty() && !sameName(value.text(), "All")) {
        for (const Value& item : value.list()) {
            const std::uint32_t position = positionOf(counters, item);
            if (std::ranges::count(positions, position) == 0)
                positions.push_back(position);
        }
    }
    request.settings()->counters = positions;
    std::set<std::uint32_t> passes;
    for (const std::uint32_t position : selected(request))
        passes.insert(counters.at(position).pass);
    return routing::textReply(fmt::format("OK,{}", passes.size()));
}

std::uint32_t drawCount(Request& request) {
    return request.capture().drawCount(request.caller());
}

protocol::CounterTable measure(Request& request, std::uint32_t first, std::uint32_t last) {
    return request.ask(protocol::Profile{{}, selected(request), first, last});
}

void writeMeasured(Request& request, Element xml, std::uint32_t first, std::uint32_t last) {
    write(xml, measure(request, first, last), request.capture().events(request.caller()));
}

void profileDraw(Request& request, Element xml) {
    const std::uint32_t draw = request.value().integer(1, drawCount(request));
    writeMeasured(request, xml, draw, draw);
}

void profileRange(Request& request, Element xml) {
    const std::vector<Value> ends = request.value().list();
    if (ends.size() != 2)
        request.value().reject("the first and the last draw, as in 2,5");
    const std::uint32_t first = ends[0].integer(1, drawCount(request));
    writeMeasured(request, xml, first, ends[1].integer(first, drawCount(request)));
}

} // namespace

void addFrameProfiler(Node& api) {
    Node& fp = api.layer("FP", "FrameProfiler", "Frame Profiler");
    fp.xml("CounterInfo.xml", "The counters that the driver has",
           [](Request& request, Element xml) {
               write(xml, request.capture().counters(request.caller()));
           });
    fp.command("CounterSelect.txt", "Chooses counters, as in 0,2 or All", selectCounters).get =
        selectionText;
    fp.xml("Profiler.xml", "Measures every draw", [](Request& request, Element xml) {
        writeMeasured(request, xml, 1, drawCount(request));
    });
    fp.command("Profiler.csv", "The same as a table", [](Request& request) {
          return routing::textReply(counterCsv(measure(request, 1, drawCount(request))),
                                    "text/csv");
      }).withTag("ProfilerCSV");
    fp.xml("DrawcallProfiler.xml", "Measures one draw", profileDraw).withValue();
    fp.xml("ProfileRange.xml", "Measures the draws FIRST,LAST", profileRange).withValue();
}

} // namespace stillframe::server::routes
