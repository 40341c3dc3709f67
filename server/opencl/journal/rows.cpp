#include "server/opencl/journal/rows.h"

#include "base/text.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <fmt/core.h>

namespace stillframe::server::journal {
namespace {

class RowReader {
public:
    RowReader(const Journal& journal, std::uint64_t& order,
              const std::function<void(const Row&)>& take)
        : m_reader(journal), m_pid(journal.facts().pid), m_order(order), m_take(take) {}

    void run() {
        while (m_reader.next()) {
            if (m_reader.type() == RecordType::Method) {
                m_methods.push_back(protocol::decode<records::Method>(m_reader.bytes()));
            } else if (m_reader.type() == RecordType::Queue) {
                const auto queue = protocol::decode<records::Queue>(m_reader.bytes());
                m_queues[queue.number].device = queue.device;
            } else if (m_reader.type() == RecordType::Command) {
                m_waiting.push_back({m_reader.plain<records::Command>()});
            } else if (m_reader.type() == RecordType::Outcomes) {
                takeOutcomes();
            }
        }
        while (!m_waiting.empty())
            passFirstOn();
    }

private:
    struct Waiting {
        records::Command command;
        std::optional<records::Outcome> outcome;
    };
    struct Queue {
        std::string device;
        std::optional<std::int64_t> hostAhead;
    };

    void takeOutcomes() {
        for (std::size_t at = 0; at < m_reader.bytes().size(); at += sizeof(records::Outcome)) {
            const auto outcome = m_reader.plain<records::Outcome>(at);
            m_waiting.at(outcome.command - m_passed).outcome = outcome;
        }
        while (!m_waiting.empty() && m_waiting.front().outcome)
            passFirstOn();
    }

    void passFirstOn() {
        const auto& [command, outcome] = m_waiting.front();
        const records::Method& method = m_methods.at(command.method);
        Queue& queue = m_queues[command.queue];
        Row row{command, outcome, &method, &queue.device, ++m_order, ++m_dispatches[method.name],
                m_pid};
        if (!outcome)
            row.status = "unfinished";
        else if (outcome->error != 0)
            row.status = m_reader.errorName(outcome->error);
        else
            row.status = row.time() ? "complete" : "untimed";
        if (row.time()) {
            // It was queued during its call. The clocks drift, so the tie moves when it must.
            const std::uint64_t queued = row.waitingTime() ? outcome->queued : outcome->start;
            const auto earliest = std::int64_t(command.callStart - queued);
            const auto latest = std::max(earliest, std::int64_t(command.callEnd - queued));
            queue.hostAhead = std::clamp(queue.hostAhead.value_or(earliest), earliest, latest);
            row.hostStart = outcome->start + *queue.hostAhead;
        }
        m_take(row);
        m_waiting.pop_front();
        ++m_passed;
    }

    Reader m_reader;
    os::ProcessId m_pid;
    std::uint64_t& m_order;
    const std::function<void(const Row&)>& m_take;
    std::deque<records::Method> m_methods;
    std::map<std::uint32_t, Queue> m_queues;
    std::map<std::string, std::uint64_t> m_dispatches;
    std::deque<Waiting> m_waiting;
    std::uint64_t m_passed = 0;
};

std::string sizesText(const auto& sizes, std::uint32_t dimensions) {
    std::string text;
    for (std::uint32_t axis = 0; axis < std::min(dimensions, 3U); ++axis)
        text += (axis == 0 ? "" : "x") + std::to_string(sizes[axis]);
    return text;
}

} // namespace

std::optional<std::uint64_t> Row::time() const {
    if (!outcome || !outcome->timed || outcome->start == 0 || outcome->end < outcome->start)
        return std::nullopt;
    return outcome->end - outcome->start;
}

std::optional<std::uint64_t> Row::waitingTime() const {
    if (!time() || outcome->queued == 0 || outcome->start < outcome->queued)
        return std::nullopt;
    return outcome->start - outcome->queued;
}

void forEachRow(const JournalList& journals, const std::function<void(const Row&)>& take) {
    std::uint64_t order = 0;
    for (const auto& journal : journals)
        RowReader(*journal, order, take).run();
}

std::string milliseconds(double nanoseconds) {
    const std::uint64_t whole = std::llround(nanoseconds);
    return fmt::format("{}.{:06}", whole / 1'000'000, whole % 1'000'000);
}

std::array<std::string, columnNames.size()> cellsOf(const Row& row) {
    const records::Command& command = row.command;
    const auto number = [](const auto& value) { return value ? std::to_string(*value) : ""; };
    const auto duration = [](const auto& value) { return value ? milliseconds(*value) : ""; };
    const std::string bytes =
        command.bytes == records::Command::unknown ? "" : std::to_string(command.bytes);
    const std::uint64_t time = row.time().value_or(0);
    const bool moves =
        row.method->kind == records::Method::Kind::Copy && !bytes.empty() && time > 0;
    return {row.method->name,
            std::to_string(row.order),
            sizesText(command.global, command.dimensions),
            command.group[0] == 0 ? "" : sizesText(command.group, command.dimensions),
            duration(row.time()),
            row.isKernel() ? bytes : "",
            row.isKernel() ? "" : bytes,
            number(row.method->registers),
            number(row.method->scratchRegisters),
            "",
            std::to_string(command.queue),
            duration(row.waitingTime()),
            moves ? fmt::format("{:.6f}", double(command.bytes) / time) : "",
            row.isKernel() ? std::to_string(row.dispatch) : "",
            row.status,
            std::to_string(row.pid),
            std::to_string(command.thread)};
}

void writeCsv(const JournalList& journals, const Sink& sink) {
    std::string line;
    const auto writeLine = [&](const auto& cells) {
        line = base::csvCell(cells[0]);
        for (std::size_t at = 1; at < cells.size(); ++at)
            (line += ',') += cells[at];
        sink(line += '\n');
    };
    writeLine(columnNames);
    forEachRow(journals, [&](const Row& row) { writeLine(cellsOf(row)); });
}

std::vector<MethodTotal> totalsOf(const JournalList& journals) {
    std::array<std::map<std::string, MethodTotal>, 2> byName; // a kernel may be named ReadBuffer
    forEachRow(journals, [&](const Row& row) {
        MethodTotal& total = byName[row.isKernel()][row.method->name];
        if (total.count++ == 0)
            total = {row.method->name, row.isKernel(), 1};
        if (!row.isKernel() && row.command.bytes != records::Command::unknown)
            total.bytes += row.command.bytes;
        if (const auto time = row.time()) {
            ++total.timed;
            total.time += *time;
            total.shortest = std::min(total.shortest, *time);
            total.longest = std::max(total.longest, *time);
        }
    });
    std::vector<MethodTotal> totals;
    for (const auto& methods : byName) {
        for (const auto& [name, total] : methods)
            totals.push_back(total);
    }
    std::ranges::stable_sort(totals, std::greater(), &MethodTotal::time);
    return totals;
}

} // namespace stillframe::server::journal
