// Extensions to old versions of GLSL that glslang does not know. Any thread.
#pragma once

#include "player/shaders/glsl/tokens.h"

namespace stillframe::glsl {

// GL_EXT_gpu_shader4 spells `uint` in two words. This makes it one token, for the probes too.
void joinUnsigned(Tokens& tokens);

// Gives glslang words of the newest version that have the same types. `lines[n]` is what it will
// parse for token n; the driver still gets the user's own.
void modernize(const Tokens& tokens, std::vector<std::string>& lines);

} // namespace stillframe::glsl
