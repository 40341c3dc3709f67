// The XML form of each type of shader_data.h (docs/shaders.md). Any thread.
#pragma once

#include "protocol/data/shader_data.h"
#include "protocol/forms/xml.h"

namespace stillframe::protocol {

void write(Element parent, const ShaderTrace& trace);
void write(Element parent, const NotFiniteLines& found);

} // namespace stillframe::protocol
