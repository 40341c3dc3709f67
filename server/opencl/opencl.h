// All that OpenCL adds to the server. Only main.cpp and commands/serve.cpp include it.
#pragma once

#include "server/opencl/commands/dispatch_wait.h"
#include "server/opencl/commands/endings.h"
#include "server/routing/node.h"

namespace stillframe::server::commands {

int captureKernel(Runtime& runtime, const Options& options);
int profileKernels(Runtime& runtime, const Options& options);
int checkKernel(Runtime& runtime, const Options& options);

} // namespace stillframe::server::commands

namespace stillframe::server::routes {

routing::Node kernelRoutes();

} // namespace stillframe::server::routes
