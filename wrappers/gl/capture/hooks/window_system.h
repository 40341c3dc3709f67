// Follows the program's GLX and EGL calls. On the calling thread.
#pragma once

#include "wrappers/gl/capture/native.h"

namespace stillframe::gl {

// A request for a context without error checks becomes one for an ordinary context, since our own
// queries rely on those checks. `attributes` holds the list that `words` then points to. True
// if it was such a request.
bool keepErrorChecks(Id id, Word* words, std::vector<GLint>& attributes);

// The surface that a present or a destruction names.
NativeSurface surfaceOf(Arguments call);

// After the system has returned. May replace the result.
void trackWindowSystem(Id id, Word* words, bool hidesErrors = false);

} // namespace stillframe::gl
