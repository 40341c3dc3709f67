// The XML form of each type of shader_messages.h (docs/shaders.md). Any thread.
#pragma once

#include "protocol/shader_messages.h"
#include "protocol/xml.h"

namespace stillframe::protocol {

void write(Element parent, const ShaderTrace& trace);
void write(Element parent, const NotFiniteLines& found);

} // namespace stillframe::protocol
