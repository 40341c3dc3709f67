// Runs work-groups and reports what is wrong in them. The main thread.
#pragma once

#include "wrappers/cl/simulator/machine.h"

namespace stillframe::cl {

// At most that many groups, spread over the range; with 0, as many as take a few seconds.
protocol::KernelReport checkKernel(Machine& machine, std::uint64_t mostGroups);

} // namespace stillframe::cl
