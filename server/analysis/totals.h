// Adds a table of counters up by pass, marker and program. Any thread.
#pragma once

#include "protocol/outline.h"

namespace stillframe::server::analysis {

// Of the table's rows alone. Each list is in the order of first draws.
protocol::Totals addUp(const protocol::CounterTable& table, const protocol::Outline& outline);

} // namespace stillframe::server::analysis
