// What glslang does not know: subroutines, and extensions to old versions of GLSL. Any thread.
#pragma once

#include "player/shaders/glsl/tokens.h"

namespace stillframe::glsl {

// GL_EXT_gpu_shader4 spells `uint` in two words. This makes it one token, for the probes too.
void joinUnsigned(Tokens& tokens);

// What glslang will parse for each token: words of the newest version that have the same types.
// The driver still gets the user's own.
std::vector<std::string> linesToParse(const Tokens& tokens);

} // namespace stillframe::glsl
