// Gives each kernel and each kind of transfer its number in the journal, and finds a kernel's
// registers. Any thread.
#pragma once

#include "wrappers/cl/layer/tracking/objects.h"

namespace stillframe::cl {

std::uint32_t kernelMethod(Kernel& kernel, cl_device_id device);
std::uint32_t transferMethod(Id function);

} // namespace stillframe::cl
