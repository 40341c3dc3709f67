// The pictures of a replay. The player's thread.
#pragma once

#include "protocol/data/frame_data.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

// The framebuffer that the draw writes: the bound one, unless its call names another.
GLuint framebufferOf(Replayer& replayer, std::uint32_t draw);

// What the draw wrote to, just after it.
protocol::Image pictureAfter(Replayer& replayer, std::uint32_t draw);

// The counterpart of what the program presented. Empty if the frame ended with no picture.
std::optional<protocol::Image> finalPicture(Replayer& replayer, std::size_t frame);

} // namespace stillframe::gl
