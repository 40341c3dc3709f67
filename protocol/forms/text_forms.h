// The plain text, JSON and CSV forms of traces and counter tables. Any thread.
#pragma once

#include "protocol/data/frame_data.h"
#include "protocol/data/trace.h"

namespace stillframe::protocol {

// A line for each call: THREAD function(arguments) = result
std::string callLog(const Trace& trace);

// A line for each call: THREAD START END
std::string timingLog(const Trace& trace);

// The Chrome trace format, with times from the frame's first call.
std::string chromeTrace(const Trace& trace, std::uint32_t pid);

// Empty if the value was not measured.
std::string counterCell(const CounterTable& table, const CounterRow& row, std::size_t column);

std::string millisecondsText(double milliseconds);

// Cells, each after a comma: the counters, the spread of any times, and how many experiments are on
// if any is.
std::string counterCsvHeadings(const CounterTable& table);
std::string counterCsvCells(const CounterTable& table, const CounterRow& row);
std::string counterCsv(const CounterTable& table);

} // namespace stillframe::protocol
