// What a capture records about the process that it was taken in. Any thread.
#pragma once

#include "protocol/data/capture_info.h"

namespace stillframe::inject {

// Whether a variable, given as NAME=value, only tunes a driver and is safe to apply from a file.
bool steersDriver(std::string_view variable);

// Fills in the program, its arguments, its id and its environment.
protocol::CaptureInfo describeProcess();

} // namespace stillframe::inject
