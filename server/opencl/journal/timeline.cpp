// The host's calls and the devices' commands on one clock, in the Chrome trace format.
#include "base/text.h"
#include "server/opencl/journal/reports.h"
#include "server/opencl/journal/rows.h"

#include <algorithm>
#include <fmt/core.h>
#include <set>
#include <utility>

namespace stillframe::server::journal {
namespace {

using base::jsonString;

// Above any thread's number, so that a queue's lanes can pass for threads.
constexpr std::uint64_t firstLaneId = 1U << 23;

class Timeline {
public:
    Timeline(const Sink& sink, std::uint64_t origin) : m_sink(sink), m_origin(origin) {}

    void addCommand(const Row& row) {
        const auto time = row.time();
        if (!time)
            return;
        // Slices on one track must not overlap, and commands out of order do.
        std::vector<Lane>& lanes = m_lanes[{row.pid, row.command.queue}];
        auto lane = std::ranges::find_if(
            lanes, [&](const Lane& one) { return one.deviceEnd <= row.outcome->start; });
        if (lane == lanes.end()) {
            lane = lanes.insert(lane, {firstLaneId + m_laneCount++});
            name("thread_name", row.pid, lane->id,
                 fmt::format("queue:{} on {}", row.command.queue, *row.device));
        }
        const std::uint64_t start = std::max(row.hostStart, lane->hostEnd);
        *lane = {lane->id, row.outcome->end, start + *time};
        std::string details;
        const auto cells = cellsOf(row);
        for (std::size_t at = 1; at < cells.size(); ++at) {
            if (!cells[at].empty())
                details += fmt::format(R"({}"{}":"{}")", details.empty() ? "" : ",",
                                       columnNames[at], cells[at]);
        }
        slice(row.method->name, row.isKernel() ? "kernel" : "transfer", row.pid, lane->id, start,
              *time, details);
    }

    void addCalls(const Journal& journal) {
        const os::ProcessId pid = journal.facts().pid;
        name("process_name", pid, pid, journal.facts().name());
        std::set<std::uint32_t> threads;
        for (Reader reader(journal); reader.next();) {
            if (reader.type() != RecordType::Call || reader.plain<records::Call>().start < m_origin)
                continue;
            const protocol::TracedCall call = decodeCall(reader);
            if (threads.insert(call.thread).second)
                name("thread_name", pid, call.thread, fmt::format("host thread {}", call.thread));
            slice(call.function, "host", pid, call.thread, call.start, call.end - call.start,
                  fmt::format(R"("arguments":{},"result":{},"failed":{})",
                              jsonString(call.arguments),
                              jsonString(call.error.empty() ? call.result : call.error),
                              !call.error.empty()));
        }
    }

private:
    struct Lane {
        std::uint64_t id = 0;
        std::uint64_t deviceEnd = 0;
        std::uint64_t hostEnd = 0;
    };

    void add(const std::string& event) {
        m_sink(std::exchange(m_empty, false) ? "\n" : ",\n");
        m_sink(event);
    }

    void name(const char* what, os::ProcessId pid, std::uint64_t track, const std::string& text) {
        add(fmt::format(R"({{"name":"{}","ph":"M","pid":{},"tid":{},"args":{{"name":{}}}}})", what,
                        pid, track, jsonString(text)));
    }

    void slice(const std::string& title, const char* category, os::ProcessId pid,
               std::uint64_t track, std::uint64_t start, std::uint64_t length,
               const std::string& details) {
        const std::uint64_t since = std::max(start, m_origin) - m_origin;
        add(fmt::format(
            R"({{"name":{},"cat":"{}","ph":"X","pid":{},"tid":{},"ts":{}.{:03},"dur":{}.{:03},"args":{{{}}}}})",
            jsonString(title), category, pid, track, since / 1000, since % 1000, length / 1000,
            length % 1000, details));
    }

    const Sink& m_sink;
    std::uint64_t m_origin;
    bool m_empty = true;
    std::map<std::pair<os::ProcessId, std::uint32_t>, std::vector<Lane>> m_lanes;
    std::uint64_t m_laneCount = 0;
};

std::uint64_t firstCallTime(const JournalList& journals) {
    std::uint64_t first = UINT64_MAX;
    for (const auto& journal : journals) {
        for (Reader reader(*journal); reader.next();) {
            if (reader.type() == RecordType::Call) {
                first = std::min(first, reader.plain<records::Call>().start);
                break;
            }
        }
    }
    return first == UINT64_MAX ? 0 : first;
}

} // namespace

void writeTimeline(const JournalList& journals, std::optional<std::uint64_t> last,
                   const Sink& sink) {
    std::uint64_t origin = firstCallTime(journals);
    std::uint64_t skipped = 0;
    if (last)
        forEachRow(journals,
                   [&](const Row& row) { skipped = row.order - std::min(row.order, *last); });
    if (skipped > 0)
        forEachRow(journals, [&](const Row& row) {
            origin = row.order == skipped + 1 ? row.command.callStart : origin;
        });
    sink(fmt::format(
        R"({{"displayTimeUnit":"ns","otherData":{{"skippedCommands":{}}},"traceEvents":[)",
        skipped));
    Timeline timeline(sink, origin);
    for (const auto& journal : journals)
        timeline.addCalls(*journal);
    forEachRow(journals, [&](const Row& row) {
        if (row.order > skipped)
            timeline.addCommand(row);
    });
    sink("]}\n");
}

} // namespace stillframe::server::journal
