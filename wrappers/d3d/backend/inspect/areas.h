// What a call writes, where it is no draw of vertices.
#pragma once

#include "player/resources.h"
#include "wrappers/d3d/replay/replayer.h"

namespace stillframe::d3d {

// Of a clear or a blit. The replay must stand before it.
player::Fill fillOf(Replayer& replayer, std::uint32_t draw);

// Whether the call may write an image, and is no draw.
bool isTransfer(const Call& call);
// Empty if it writes no image.
std::optional<player::Destination> destinationOf(Objects& objects, const Call& transfer);

} // namespace stillframe::d3d
