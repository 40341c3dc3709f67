// A module as GLSL. Any thread.
#pragma once

#include "player/shaders/spirv/for_opengl.h"

namespace stillframe::spirv {

// Both are empty if GLSL cannot say the same.
std::string decompile(const std::vector<std::uint32_t>& words, std::uint32_t model,
                      const std::string& entry);
std::string decompileForOpenGl(const OpenGlShader& shader, std::uint32_t model);

} // namespace stillframe::spirv
