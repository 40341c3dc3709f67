// The shader debugger's answers (docs/shaders.md). Each runs the draw again on the real driver,
// with a changed shader, and leaves the replay as it was. The player's thread.
#pragma once

#include "protocol/link/shader_messages.h"
#include "wrappers/gl/backend/backend.h"

namespace stillframe::gl {

protocol::ShaderTrace traceShader(Backend& backend, const protocol::TraceShader& request);
protocol::ShaderValues shaderValues(Replayer& replayer, const protocol::GetShaderValues& request);
protocol::NotFiniteLines findNotFinite(Replayer& replayer, std::uint32_t draw);

} // namespace stillframe::gl
