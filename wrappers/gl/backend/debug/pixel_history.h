// Every draw of the frame that covered one pixel of one image. The player's thread.
#pragma once

#include "wrappers/gl/replay/replayer.h"

namespace stillframe::gl {

protocol::PixelHistory pixelHistory(Replayer& replayer, const protocol::GetPixelHistory& request);

} // namespace stillframe::gl
