#include "server/opencl/journal/reports.h"

#include "base/text.h"
#include "server/opencl/journal/rows.h"
#include "server/support/words.h"

#include <algorithm>
#include <fmt/core.h>

namespace stillframe::server::journal {
namespace {

constexpr std::size_t mostFailuresTold = 5;

std::string leaksText(const Reader& reader) {
    std::map<std::uint8_t, std::pair<std::uint64_t, std::uint64_t>> byKind;
    for (const Object& object : reader.liveObjects()) {
        ++byKind[object.kind].first;
        byKind[object.kind].second += object.bytes;
    }
    std::vector<std::string> parts;
    parts.reserve(byKind.size());
    for (const auto& [kind, sums] : byKind)
        parts.push_back(counted(sums.first, reader.vocabulary().kinds.at(kind)) +
                        (sums.second == 0 ? "" : " of " + counted(sums.second, "byte")));
    return join(parts);
}

} // namespace

void writeCalls(const Journal& journal, Page page, std::string (*wording)(const protocol::Trace&),
                const Sink& sink) {
    Reader reader(journal);
    std::uint64_t position = 0;
    while (reader.next()) {
        if (reader.type() == RecordType::Call && page.holds(position++))
            sink(wording({0, {decodeCall(reader)}}));
    }
    for (protocol::TracedCall& call : openCalls(reader)) {
        if (page.holds(position++))
            sink(wording({0, {std::move(call)}}));
    }
    for (const std::string& gap : page.holds(position) ? reader.gaps() : std::vector<std::string>())
        sink("// " + gap + '\n');
}

std::string summaryText(const JournalList& journals, std::size_t top) {
    const std::vector<MethodTotal> totals = totalsOf(journals);
    if (totals.empty())
        return "No kernel or transfer was enqueued.\n";
    std::uint64_t allTime = 0;
    std::uint64_t untimed = 0;
    for (const MethodTotal& total : totals) {
        allTime += total.time;
        untimed += total.count - total.timed;
    }
    const auto line = [](const auto&... cells) {
        return fmt::format("{:>9} {:>14} {:>6} {:>12} {:>12} {:>12}  {}\n", cells...);
    };
    std::string text = line("Count", "Total ms", "Share", "Mean ms", "Min ms", "Max ms", "Method");
    for (const MethodTotal& total : std::span(totals).first(std::min(top, totals.size()))) {
        const auto cell = [&](double time) { return total.timed == 0 ? "" : milliseconds(time); };
        text += line(total.count, cell(total.time),
                     total.time == 0 ? "" : fmt::format("{:.1f}%", 100.0 * total.time / allTime),
                     cell(double(total.time) / std::max<std::uint64_t>(total.timed, 1)),
                     cell(total.shortest), cell(total.longest),
                     base::printableLine(total.name) +
                         (total.bytes == 0 ? "" : " (" + counted(total.bytes, "byte") + ')'));
    }
    if (totals.size() > top)
        text += fmt::format("And {} more; --top shows them.\n", totals.size() - top);
    if (untimed > 0)
        text += fmt::format("No time is known for {}; the Status column says why.\n",
                            counted(untimed, "command"));
    return text;
}

Ending endingOf(const Journal& journal) {
    Reader reader(journal);
    std::map<std::pair<std::uint32_t, std::int64_t>, std::uint64_t> failures;
    while (reader.next()) {
        if (reader.type() == RecordType::Call) {
            if (const auto call = reader.plain<records::Call>(); call.error != 0)
                ++failures[{call.function, call.error}];
        }
    }
    Ending ending{reader.header().exited};
    if (const std::uint32_t last = reader.header().lastFunction;
        last - 1 < reader.vocabulary().functions.size()) {
        ending.lastCall = reader.functionName(last - 1);
        if (std::ranges::count(openCalls(reader), ending.lastCall,
                               &protocol::TracedCall::function) > 0)
            ending.lastCall += ", which had not returned";
    }
    std::vector<std::string> failed;
    for (const auto& [key, count] : failures) {
        if (failed.size() < mostFailuresTold)
            failed.push_back(fmt::format("{} with {} ({})", reader.functionName(key.first),
                                         reader.errorName(key.second), counted(count, "time")));
    }
    if (!failed.empty())
        ending.remarks.push_back("calls failed: " + join(failed) +
                                 (failures.size() > failed.size() ? ", and others." : "."));
    if (const std::string leaks = leaksText(reader);
        ending.exited && reader.header().failure == 0 && !leaks.empty())
        ending.remarks.push_back("leaked at exit: " + leaks + '.');
    for (std::string& gap : reader.gaps())
        ending.remarks.push_back(std::move(gap));
    return ending;
}

} // namespace stillframe::server::journal
