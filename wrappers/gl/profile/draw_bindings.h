// The program and the targets of each draw, by name. They are asked of the driver, since display
// lists, attribute stacks and deletions change them too. The player's thread.
#pragma once

#include "protocol/profile_messages.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

std::vector<protocol::DrawBindings> listBindings(Replayer& replayer);

// The player's name for the framebuffer that a draw writes, just before it; 0 for the window.
GLuint framebufferOf(Replayer& replayer, std::uint32_t draw);

} // namespace stillframe::gl
