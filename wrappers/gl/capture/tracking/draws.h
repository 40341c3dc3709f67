// Which calls begin and end a draw. On the context's thread, while every call is watched.
#pragma once

#include "wrappers/gl/capture/tracking/context.h"

namespace stillframe::gl {

struct DrawStep {
    std::uint8_t flags = 0;   // DrawBegin and DrawEnd
    bool inPrimitive = false; // once the call has run
};

// Of a call that is about to run.
DrawStep stepOf(Context& context, Arguments call);

} // namespace stillframe::gl
