// The program and the targets of each draw, by name. They are asked of the driver, since display
// lists, attribute stacks and deletions change them too. The player's thread.
#pragma once

#include "protocol/link/profile_messages.h"
#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

std::vector<protocol::DrawBindings> listBindings(Replayer& replayer);

} // namespace stillframe::gl
