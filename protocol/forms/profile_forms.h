// The XML and CSV forms of counters, totals and bounds (docs/profiling.md). Any thread.
#pragma once

#include "protocol/data/outline.h"
#include "protocol/data/profile_data.h"
#include "protocol/forms/form.h"

namespace stillframe::protocol {

struct JudgedBounds {
    Verdict verdict;
    Bounds bounds;
    std::uint32_t experiments = 0;
    std::vector<std::string> warnings;
};

// Times travel as their lowest, their median and their highest, and are read as those three runs.
void describe(Form form, CounterSet& set);
// The reply does not say what its columns are, so a table that is read must have them already.
void describe(Form form, CounterTable& table, std::vector<Event>& events);
void describe(Form form, CounterTable& table);
void describe(Form form, JudgedBounds& judged);

// Only how a table was timed, the whole frame's time, and the warnings.
void writeConditions(Element parent, CounterTable table);
void writeTotals(Element parent, Totals totals, const CounterTable& table);

const char* nameOf(CallCost::Kind kind);
Field kindField(CallCost::Kind& kind);
std::string totalsCsv(const Totals& totals, const CounterTable& table);

} // namespace stillframe::protocol
