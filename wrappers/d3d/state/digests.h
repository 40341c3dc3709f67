// Hashes of contents, the same for either bitness. On a thread that may use the device.
#pragma once

#include "wrappers/d3d/state/targets.h"

namespace stillframe::d3d {

// Of its picture; for a buffer, of its bytes. Empty if it cannot be read. Captures store these.
std::optional<std::uint32_t> digestOf(const RenderTarget& target);

} // namespace stillframe::d3d
