// What is left of a capture, for whoever must decide whether it may be sent. Any thread.
#pragma once

#include "protocol/data/steps.h"

namespace stillframe::server::reports {

// "2 draws and 40 other calls"
std::string sizeText(const protocol::StepList& list, const std::vector<bool>& kept);
// A line for each shader, and for each object that has data.
std::string remainsText(const protocol::StepList& list, const protocol::Cut& cut,
                        const std::vector<bool>& kept);

} // namespace stillframe::server::reports
