// Errors, the driver's messages and call stacks, on the calls that they belong to. The player's
// thread.
#pragma once

#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

// The calls that raised an error for the program, with what its driver said of them.
std::vector<protocol::CallNote> recordedNotes(const CaptureFile& file);
// Those, and the calls of which the player's driver has something to say.
std::vector<protocol::CallNote> listMessages(Replayer& replayer);

protocol::CallNote callStackOf(const CaptureFile& file, std::uint32_t draw);

} // namespace stillframe::gl
