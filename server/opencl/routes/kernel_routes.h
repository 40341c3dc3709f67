// The routes of an API whose programs run kernels rather than draw frames (docs/opencl.md). Built
// once, on the main thread.
#pragma once

#include "server/opencl/journal/reports.h"
#include "server/routes/routes.h"

namespace stillframe::server::routes {

// Each adds its layer to the API's root.
void addKernelDebugger(Node& api);
void addKernelProfiler(Node& api);
void addKernelLogger(Node& api);

// With all that has ended so far in it. Throws for a saved capture.
std::shared_ptr<const debuggee::Journal> journalOf(Request& request);
// From the arguments `first` and `count`.
journal::Page pageArguments(Request& request, std::uint64_t usualCount, std::uint64_t mostCount);
// A reply that may be too long to hold in memory.
Reply spooledReply(Request& request, const std::string& type,
                   const std::function<void(const journal::Sink&)>& write);

} // namespace stillframe::server::routes
