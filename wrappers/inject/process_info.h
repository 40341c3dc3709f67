// What a capture records about the process that it was taken in. Any thread.
#pragma once

#include "protocol/data/capture_info.h"

namespace stillframe::inject {

// Fills in the program, its arguments, its id and its environment.
protocol::CaptureInfo describeProcess();

} // namespace stillframe::inject
