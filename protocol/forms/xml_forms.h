// The XML form of a capture and its frame (docs/protocol.md). Any thread.
#pragma once

#include "protocol/data/frame_data.h"
#include "protocol/forms/form.h"
#include "protocol/link/target_messages.h"

namespace stillframe::protocol {

void describe(Form form, Event& event); // its members, with no element around them
void describe(Form form, std::vector<Event>& events);
void describe(Form form, Fidelity& fidelity);
void describe(Form form, CaptureInfo& info);
void describe(Form form, TargetStatus& status);
void describe(Form form, Progress& progress);

// Says that a reply is not of the frame as the program made it. Adds nothing for 0.
void describeExperimentCount(Form form, std::uint32_t& count);

} // namespace stillframe::protocol
