// Adds a table of counters up by pass, marker and program. Any thread.
#pragma once

#include "protocol/data/outline.h"

namespace stillframe::server::analysis {

// The node for each value of CallCost::group.
std::vector<std::size_t> groupNodes(const protocol::Outline& outline);

// Of the table's rows and other calls alone. Each list is in the order of first draws.
protocol::Totals addUp(const protocol::CounterTable& table, const protocol::Outline& outline);

} // namespace stillframe::server::analysis
