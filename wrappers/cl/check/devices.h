// Lists a driver's devices, and runs a kernel on each. The main thread.
#pragma once

#include "wrappers/check/driver_check.h"

namespace stillframe::check {

// The one driver that the environment names. Unless it is thorough, no kernel is run.
void tryDevices(const std::string& library, bool thorough);

} // namespace stillframe::check
