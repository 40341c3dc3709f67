// The frame as a whole: its draws, its calls and its pictures.
#pragma once

#include "wrappers/d3d/replay/player.h"

namespace stillframe::d3d {

// Of a draw's first target. Throws BadRequest if it has none that can be read.
protocol::Image pictureAfter(Replayer& replayer, std::uint32_t draw);

std::uint64_t hashOf(ByteView bytes);
std::uint64_t hashOf(const std::string& text);

} // namespace stillframe::d3d
