// Reads the accumulation buffer, which OpenGL shows only by drawing it into the window. On the
// context's thread, with the window bound.
#pragma once

#include "wrappers/gl/capture/tracking/context.h"

namespace stillframe::gl {

// As an sfAccumulation; nothing if it cannot be read. Both buffers are left as they were.
void writeAccumulation(CallBuffer& out, Context& context, const SurfaceLayout& window);

} // namespace stillframe::gl
