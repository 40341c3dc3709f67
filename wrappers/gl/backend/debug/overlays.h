// The picture after a draw, with marks on it. The player's thread.
#pragma once

#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

protocol::Image overlayPicture(Replayer& replayer, const protocol::GetOverlay& request);

} // namespace stillframe::gl
