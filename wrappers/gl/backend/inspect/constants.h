// The uniforms and block members of one shader stage, by name. The player's thread.
#pragma once

#include "wrappers/gl/backend/inspect/stage_programs.h"
#include "wrappers/gl/state/uniforms.h"

namespace stillframe::gl {

// Such as vec3 or usampler2DArray.
std::string glslTypeName(GLenum type);
// These make up a name where SPIR-V has none.
std::string uniformName(const Uniform& uniform, std::size_t element);
std::string blockName(const InterfaceBlock& block);
GLenum blockTarget(const InterfaceBlock& block);

// Matrices are given column by column.
void addConstants(std::vector<protocol::Property>& all, Replayer& replayer,
                  const StageProgram& stage);

} // namespace stillframe::gl
