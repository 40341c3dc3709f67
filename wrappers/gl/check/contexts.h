// Makes a context on a driver, and reports what it offers. The main thread.
#pragma once

#include "wrappers/check/driver_check.h"

namespace stillframe::check {

// The one driver that the environment names.
void tryEgl(const std::string& library);
// The driver of the display.
void tryGlx(const std::string& library);

} // namespace stillframe::check
