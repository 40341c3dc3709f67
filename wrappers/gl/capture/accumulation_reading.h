// Reads a window's accumulation buffer, which OpenGL shows only by drawing it into the window. On
// the thread of the context.
#pragma once

#include "wrappers/gl/capture/tracking/context.h"

namespace stillframe::gl {

// The window must be bound. Both are left as they were. Writes nothing if it cannot be read.
void writeAccumulation(CallBuffer& out, Context& context, const SurfaceLayout& layout);

} // namespace stillframe::gl
