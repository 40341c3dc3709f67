// Runs a line that the user has typed, as the system's shell would. Any thread.
#pragma once

#include "base/os/children.h"

namespace stillframe::server::launch {

// `argument` is added as one more word, whatever it holds.
os::Spawn shellCommand(const std::string& line, const std::string& argument);

} // namespace stillframe::server::launch
