// Turns what the recorder wrote back into steps and variables. Any thread.
#pragma once

#include "wrappers/gl/debug/glsl/probes.h"
#include "wrappers/gl/debug/glsl/recorder.h"
#include "wrappers/gl/debug/glsl/values.h"

namespace stillframe::gl::glsl {

constexpr std::size_t mostSteps = 200'000;

struct Recording {
    RecordHeader header;
    std::vector<std::uint32_t> words;
};

struct Steps {
    protocol::ShaderTrace trace; // with what the recording tells
    std::vector<Output> outputs;
    std::set<std::size_t> variablesRead; // inputs and uniforms, by the steps that ran
};

Steps readSteps(const Shader& shader, const std::vector<Probe>& probes, const Recording& recording);

} // namespace stillframe::gl::glsl
