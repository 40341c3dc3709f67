// Findings in their groups, as XML and JSON (docs/debugging.md). Any thread.
#pragma once

#include "protocol/data/debugging_data.h"
#include "protocol/forms/xml.h"

namespace stillframe::protocol {

// Findings that are alike, by draw; never none. The first stands for them all.
using FindingGroup = std::vector<Finding>;

const char* nameOf(Finding::Severity severity);
// Such as "3-7", "9"
std::vector<std::string> drawRanges(const FindingGroup& group);

// Each adds a <Finding>, and returns it.
Element write(Element parent, const Finding& finding);
Element write(Element parent, const FindingGroup& group);

std::string adviceJson(const std::vector<FindingGroup>& groups);

} // namespace stillframe::protocol
