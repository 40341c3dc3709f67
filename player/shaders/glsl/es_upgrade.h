// Brings a shader of OpenGL ES 1.00 or 3.00 to a version that can write to a buffer. Any thread.
#pragma once

#include "player/shaders/glsl/tokens.h"
#include "player/shaders/trace/type.h"

namespace stillframe::glsl {

// `version` is 310 or 320. A name that the new version has taken gets a prefix.
Tokens upgradeEs(Tokens tokens, Stage stage, int version, int drawBuffers);

// For a name or a path such as light[0].texture, of a shader that had that version.
std::string upgradedName(const std::string& path, int oldVersion);

} // namespace stillframe::glsl
