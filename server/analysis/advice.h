// Groups a player's findings, and ranks the groups. Any thread.
#pragma once

#include "protocol/data/frame_data.h"
#include "protocol/forms/advice_forms.h"

namespace stillframe::server::analysis {

// What matters most comes first.
std::vector<protocol::FindingGroup> rankFindings(std::vector<protocol::Finding> findings,
                                                 const std::vector<protocol::Event>& events);

} // namespace stillframe::server::analysis
