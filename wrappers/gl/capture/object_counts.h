// Counts the objects that the current context can reach. On its thread.
#pragma once

#include "protocol/link/live_objects.h"

namespace stillframe::gl {

std::vector<protocol::LiveKind> countObjects();

} // namespace stillframe::gl
