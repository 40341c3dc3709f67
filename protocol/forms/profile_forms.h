// The XML and CSV forms of outlines, totals and bounds (docs/profiling.md). Any thread.
#pragma once

#include "protocol/data/outline.h"
#include "protocol/data/profile_data.h"
#include "protocol/forms/xml.h"

namespace stillframe::protocol {

void write(Element parent, const Outline& outline);
void write(Element parent, const std::vector<Pass>& passes);
void write(Element parent, const Totals& totals, const CounterTable& table);
void write(Element parent, const Bounds& bounds, const Verdict& verdict);
void write(Element parent, const CallCost& cost);
// As attributes: median, min and max.
void write(Element element, const Times& times);

const char* nameOf(CallCost::Kind kind);
std::string totalsCsv(const Totals& totals, const CounterTable& table);

} // namespace stillframe::protocol
