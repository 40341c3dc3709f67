// The XML form of each neutral data type (docs/commands.md), added to `parent`. Any thread.
#pragma once

#include "protocol/data/frame_data.h"
#include "protocol/forms/xml.h"
#include "protocol/link/target_messages.h"

namespace stillframe::protocol {

void write(Element parent, const Event& event); // its members, with no element around them
void write(Element parent, const std::vector<Event>& events);
void write(Element parent, const Fidelity& fidelity);
void write(Element parent, const CounterSet& set);
void write(Element parent, const CounterTable& table, const std::vector<Event>& events);
// How a table was timed, the whole frame's time, and the warnings.
void writeConditions(Element parent, const CounterTable& table);
void write(Element parent, const CaptureInfo& info);
void write(Element parent, const TargetStatus& status);
void write(Element parent, const Progress& progress);

} // namespace stillframe::protocol
