// The XML form of the types of debugging_data.h (docs/debugging.md). Any thread.
#pragma once

#include "protocol/data/debugging_data.h"
#include "protocol/forms/xml.h"

namespace stillframe::protocol {

void write(Element parent, const Experiment& experiment);
void write(Element parent, const Fragment& fragment);
void write(Element parent, const PixelHistory& history);
void write(Element parent, const CallNote& note);

} // namespace stillframe::protocol
