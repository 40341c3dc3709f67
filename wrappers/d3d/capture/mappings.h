// Follows what the program writes into mapped memory, for every version's maps and locks. A mapping
// that was opened is followed until it closes, even if its capture has ended. Any thread.
#pragma once

#include "wrappers/d3d/capture/live_call.h"
#include "wrappers/d3d/contents/parts9.h"

namespace stillframe::d3d {

// The subresource that a map or an unmap is about.
Part mappedPartOf(const LiveCall& call);
bool onlyReads(const LiveCall& map);

// After a map that succeeded. With `shadow`, the program is handed a copy of the memory.
void openMapping(const LiveCall& map, bool shadow);
// Before an unmap. It fills in `written`.
void closeMapping(LiveCall& unmap);

} // namespace stillframe::d3d
