// Objects whose contents a capture lacks, and the draws that this makes untrue. The player's
// thread. All but `whyLeftOut` may seek.
#pragma once

#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

const MissingUses& findMissingUses(Replayer& replayer);

// Cause and remedy; empty if the capture holds what the object had at the frame's start.
std::string whyLeftOut(Replayer& replayer, const ObjectKey& key);

// The same just after that draw.
std::string whyUnknownAfter(Replayer& replayer, const ObjectKey& key, std::uint32_t draw);

} // namespace stillframe::gl
