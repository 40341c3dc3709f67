// What work a call that is no draw gives the driver, as far as the call itself tells. Any thread.
#pragma once

#include "protocol/data/frame_data.h"
#include "wrappers/gl/calls/call.h"

namespace stillframe::gl {

using Work = protocol::CallCost::Kind;

// Other for a call that failed.
Work workOf(Call call);

// How much it moves or makes room for, if it says.
std::optional<std::uint64_t> bytesMovedBy(Call call);
// How much of the program's memory it hands over.
std::uint64_t bytesGivenTo(Call call);

// As glGetBufferSubData does.
bool copiesBufferOut(const Command& command);

} // namespace stillframe::gl
