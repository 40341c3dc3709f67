// Turns what the recorder wrote back into steps and variables. Any thread.
#pragma once

#include "player/shaders/glsl/probes.h"
#include "player/shaders/glsl/recorder.h"
#include "player/shaders/glsl/values.h"

namespace stillframe::glsl {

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

} // namespace stillframe::glsl
