// OpenCL has no query for a compiler's predefined macros, so a kernel of our own writes them out.
// A capture's thread.
#pragma once

#include "wrappers/cl/layer/capture/snapshot.h"

namespace stillframe::cl {

// Once the snapshot has its sources. If the device does not answer, it gets a warning instead.
void addDeviceMacros(Snapshot& snapshot);

} // namespace stillframe::cl
