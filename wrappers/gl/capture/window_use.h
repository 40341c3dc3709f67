// Mesa fixes the size of a window's next picture when a context first uses it, or is made current
// with it. A program may resize its window after its frame has begun, so the context that we hand
// back stays without the window until the program itself reaches for it. On the context's thread.
#pragma once

#include "wrappers/gl/capture/tracking/context.h"

namespace stillframe::gl {

// Of a call that is about to run. May say yes for one that does not.
bool reachesWindow(Arguments call);

// Does nothing where it would not help, or the driver refuses.
void takeWindowAway(Context& context);
void giveWindowBack(Context& context);

} // namespace stillframe::gl
