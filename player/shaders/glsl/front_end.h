// glslang, set up for the shaders of OpenGL. The player's thread.
#pragma once

#include "player/shaders/glsl/shader.h"

#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ShaderLang.h>
#include <memory>

namespace stillframe::glsl {

// `lines[n]` is what is parsed for token n. Throws Untraceable.
std::unique_ptr<glslang::TShader> parse(const Tokens& tokens, const std::vector<std::string>& lines,
                                        Stage stage, bool es, const Limits& limits);

Type typeFrom(const glslang::TType& type);
Variable::Storage storageOf(const glslang::TQualifier& qualifier);

} // namespace stillframe::glsl
