// Shaders without what only people read. Any thread.
#pragma once

#include "base/bytes.h"

#include <string>

namespace stillframe::player {

// Lines keep their numbers. A #line directive loses its path.
std::string glslWithoutComments(std::string_view source);
// For OpenGL's assembly programs.
std::string assemblyWithoutComments(std::string_view source);
// Without source, lines and names. Anything else than SPIR-V stays as it is.
base::Bytes spirvWithoutDebugging(base::ByteView module);

} // namespace stillframe::player
