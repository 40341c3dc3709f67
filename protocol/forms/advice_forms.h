// Findings in their groups, as XML and JSON (docs/debugging.md). Any thread.
#pragma once

#include "protocol/data/debugging_data.h"
#include "protocol/forms/form.h"

namespace stillframe::protocol {

// Findings that are alike, by draw; never none. The first stands for them all.
using FindingGroup = std::vector<Finding>;

const char* nameOf(Finding::Severity severity);
// Such as "3-7", "9"
std::vector<std::string> drawRanges(const FindingGroup& group);

// One by itself, or one that stands for its group.
struct ListedFinding {
    Finding finding;
    std::uint32_t group = 0; // of one by itself: the same for those that are alike, from 1
    std::uint64_t count = 1; // of a group, as is the next
    std::string draws;
};

ListedFinding folded(const FindingGroup& group);
void describe(Form form, std::vector<ListedFinding>& findings);

std::string adviceJson(const std::vector<FindingGroup>& groups);

} // namespace stillframe::protocol
