// A kernel's registers, which only a vendor's compiler can tell. Any thread.
#pragma once

#include "wrappers/cl/layer/tracking/objects.h"

namespace stillframe::cl {

// Leaves them empty unless the device's compiler reports them.
void addRegisters(protocol::journal::Method& method, const Kernel& kernel, cl_device_id device);

} // namespace stillframe::cl
