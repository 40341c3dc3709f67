// Turns a call that the driver has just taken into its stored form, copying what its pointers
// lead to. On the calling thread.
#pragma once

#include "wrappers/gl/capture/tracking/context.h"

namespace stillframe::gl {

enum class Encoding : std::uint8_t {
    Summary, // only small inputs, and without asking GL: for reading, not for replay
    Frame,   // whatever lies in the program's memory
    List,    // and whatever lies in buffers, since a display list keeps its own copy
};

// A Summary needs no context.
void encodeCall(CallBuffer& out, Context* context, Arguments call, Encoding encoding,
                std::uint8_t flags, GLenum error = GL_NO_ERROR);

// An Image, Bitmap or Compressed input without the padding that the unpack state gives it.
void encodePixels(CallBuffer& out, const Features& features, Arguments call, std::size_t parameter);

} // namespace stillframe::gl
