// The calls of deferred contexts. A list may be run long after it was made, so they are always
// recorded, once the program has such a context. Each context is used by one thread at a time.
#pragma once

#include "wrappers/d3d/capture/live_call.h"

namespace stillframe::d3d {

void followDeferredContexts();

// Null unless the call is for one.
IUnknown* deferredContextOf(const LiveCall& call);
// After such a call.
void recordDeferred(const LiveCall& call);

// Writes the list's calls as those of the context that runs it, from a cleared state. Returns a
// warning for each thing that they lack.
std::vector<std::string>
writeCommandList(IUnknown* list, IUnknown* context, const CallWriter& out,
                 const std::function<void(const Method&, const Word*)>& written = {});

} // namespace stillframe::d3d
