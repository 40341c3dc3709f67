// The shader debugger's answers (docs/shaders.md). Each runs the draw again on the real driver,
// with probes in its SPIR-V. The player's thread.
#pragma once

#include "protocol/link/shader_messages.h"
#include "wrappers/vk/backend/backend.h"

namespace stillframe::vk {

protocol::ShaderTrace traceShader(Backend& backend, const protocol::TraceShader& request);
protocol::ShaderValues shaderValues(Backend& backend, const protocol::GetShaderValues& request);
protocol::NotFiniteLines findNotFinite(Backend& backend, const protocol::FindNotFinite& request);

} // namespace stillframe::vk
