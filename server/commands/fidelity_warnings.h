// For commands whose answers hold only as far as the replay is true. The main thread.
#pragma once

#include "server/replay/capture.h"

namespace stillframe::server::commands {

// Replays the frame, and says on standard error how that differs from the program's.
void warnIfUnfaithful(server::replay::Capture& capture, Caller& caller);

} // namespace stillframe::server::commands
