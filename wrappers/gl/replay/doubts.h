// Spots calls whose result OpenGL leaves open, as possible causes if a replay's pixels differ. The
// player's thread.
#pragma once

#include "wrappers/gl/replay/programs.h"
#include "wrappers/gl/replay/warnings.h"

namespace stillframe::gl {

// Just after the call has first run. May leave a GL error.
void doubtCall(Call call, Programs& programs, const Features& features, Warnings& warnings);

} // namespace stillframe::gl
