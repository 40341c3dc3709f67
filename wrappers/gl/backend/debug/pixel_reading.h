// Single pixels, with the depth and stencil that go with them. A multisampled one is resolved. The
// player's thread.
#pragma once

#include "wrappers/gl/backend/debug/draw_target.h"

namespace stillframe::gl {

protocol::PixelValue readPixel(Replayer& replayer, const DrawTarget& target, Point at);
// Whatever is bound. Empty if the image does not exist just now.
protocol::PixelValue readPixel(Replayer& replayer, const Subresource& image, Point at);

} // namespace stillframe::gl
