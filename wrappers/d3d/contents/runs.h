// The changes between two versions of some bytes, as runs: an offset, a size, and that many bytes.
// Any thread.
#pragma once

#include "wrappers/d3d/calls/call.h"

namespace stillframe::d3d {

void appendRun(Bytes& runs, std::uint32_t offset, ByteView bytes);

// All of `after`, if the two differ in size.
Bytes runsBetween(ByteView before, ByteView after);

// Throws WireError for a run that does not lie within `size` bytes.
void forEachRun(ByteView runs, std::size_t size,
                const std::function<void(std::uint32_t offset, ByteView)>& visit);

} // namespace stillframe::d3d
