// The calls that write an image without being draws, and views that share one. The player's thread.
#pragma once

#include "wrappers/gl/backend/debug/draw_target.h"

namespace stillframe::gl {

std::vector<player::Transfer> listTransfers(const CaptureFile& file);
// Just before the call.
std::optional<player::Destination> destinationOf(Replayer& replayer, Arguments call);
// As View::seenThrough, for two textures.
std::optional<Subresource> seenThroughView(Replayer& replayer, Subresource image,
                                           player::ResourceId other);

} // namespace stillframe::gl
