// An OpenGL frame as a program in C, on EGL. The player's thread.
#pragma once

#include "player/reduce/serve_reports.h"
#include "wrappers/gl/reduce/draft.h"

namespace stillframe::gl {

player::Exported exportFrame(const Draft& draft);

} // namespace stillframe::gl
