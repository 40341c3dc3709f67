#include "protocol/forms/text_forms.h"

#include "base/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace stillframe::protocol {

std::string callLog(const Trace& trace) {
    std::string log;
    for (const TracedCall& call : trace.calls) {
        std::string line = fmt::format("{} {}({}) = {}", call.thread, call.function, call.arguments,
                                       call.result.empty() ? "void" : call.result);
        if (!call.error.empty())
            line += " // " + call.error;
        log += base::printableLine(line) + '\n';
    }
    return log;
}

std::string timingLog(const Trace& trace) {
    std::string log;
    for (const TracedCall& call : trace.calls)
        log += fmt::format("{} {} {}\n", call.thread, call.start, call.end);
    return log;
}

std::string chromeTrace(const Trace& trace, std::uint32_t pid) {
    const auto first = std::ranges::min_element(trace.calls, {}, &TracedCall::start);
    const auto microseconds = [](std::uint64_t from, std::uint64_t to) {
        return (std::max(from, to) - from) / 1000.0;
    };
    std::string events;
    for (const TracedCall& call : trace.calls) {
        events += events.empty() ? "\n" : ",\n";
        events += fmt::format(R"({{"name":{},"ph":"X","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},)"
                              R"("args":{{"arguments":{},"result":{},"error":{}}}}})",
                              base::jsonString(call.function), pid, call.thread,
                              microseconds(first->start, call.start),
                              microseconds(call.start, call.end), base::jsonString(call.arguments),
                              base::jsonString(call.result), base::jsonString(call.error));
    }
    return fmt::format(
        R"({{"displayTimeUnit":"ns","otherData":{{"frame":{}}},"traceEvents":[{}]}})", trace.frame,
        events);
}

std::string counterCell(const CounterTable& table, const CounterRow& row, std::size_t column) {
    const double value = column < row.values.size() ? row.values[column].value_or(NAN) : NAN;
    if (!std::isfinite(value))
        return "";
    const int decimals = table.columns[column].dataType == "UInt64" ? 0 : 6;
    return fmt::format("{:.{}f}", value, decimals);
}

std::string millisecondsText(double milliseconds) {
    return fmt::format("{:.6f}", milliseconds);
}

std::string counterCsvHeadings(const CounterTable& table) {
    std::string line;
    for (const Counter& counter : table.columns)
        line += ',' + base::csvCell(counter.name);
    if (table.repeats != 0)
        line += ",GPUTimeMin,GPUTimeMax";
    return table.experiments != 0 ? line + ",Experiments" : line;
}

std::string counterCsvCells(const CounterTable& table, const CounterRow& row) {
    std::string line;
    for (std::size_t column = 0; column < table.columns.size(); ++column)
        line += ',' + counterCell(table, row, column);
    if (table.repeats != 0)
        line += row.times.runs.size() < 2
                    ? ",,"
                    : fmt::format(",{},{}", millisecondsText(row.times.lowest()),
                                  millisecondsText(row.times.highest()));
    return table.experiments != 0 ? line + ',' + std::to_string(table.experiments) : line;
}

std::string counterCsv(const CounterTable& table) {
    std::string csv = "Index" + counterCsvHeadings(table) + '\n';
    for (const CounterRow& row : table.rows)
        csv += std::to_string(row.draw) + counterCsvCells(table, row) + '\n';
    return csv;
}

} // namespace stillframe::protocol
