// The XML form of each type of shader_data.h (docs/shaders.md). Any thread.
#pragma once

#include "protocol/data/shader_data.h"
#include "protocol/forms/form.h"

namespace stillframe::protocol {

// Of one variable over a whole draw.
struct ValuesSummary {
    std::string type;
    std::uint64_t pixels = 0;
    std::uint64_t notFinite = 0;
    std::string lowest; // both are empty if no value is finite
    std::string highest;
    std::vector<std::string> warnings;
};

void describe(Form form, ShaderTrace& trace);
void describe(Form form, NotFiniteLines& found);
void describe(Form form, ValuesSummary& summary);

} // namespace stillframe::protocol
