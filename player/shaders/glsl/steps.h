// Turns what the recorder wrote back into steps and variables. Any thread.
#pragma once

#include "player/shaders/glsl/probes.h"
#include "player/shaders/glsl/recorder.h"
#include "player/shaders/trace/values.h"

namespace stillframe::glsl {

struct Recording {
    RecordHeader header;
    std::vector<std::uint32_t> words;
};

struct Steps {
    protocol::ShaderTrace trace; // with what the recording tells
    std::vector<Output> outputs;
    std::set<std::size_t> variablesRead; // inputs and uniforms, by the steps that ran
};

// What the recorder would have stored, had it not kept rows.
Recording recordingOf(RecordHeader header, const std::vector<Probe>& probes,
                      const std::vector<tracing::PassedProbe>& passed);

Steps readSteps(const Shader& shader, const std::vector<Probe>& probes, const Recording& recording);
// What each simple statement stored in an output, in turn. Empty if that did not all fit.
std::vector<Output> readStores(const Shader& shader, const std::vector<Probe>& probes,
                               const Recording& recording);

} // namespace stillframe::glsl
