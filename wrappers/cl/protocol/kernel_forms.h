// The XML and text forms of a simulated kernel (docs/opencl.md). Any thread.
#pragma once

#include "protocol/forms/xml.h"
#include "wrappers/cl/protocol/kernel_data.h"

namespace stillframe::protocol {

// Gives the element `file` and `line`.
Element withPlace(Element element, const DispatchInfo& dispatch, SourceLine place);

void write(Element parent, const DispatchInfo& dispatch);
void write(Element parent, const DispatchInfo& dispatch, const KernelReport& report);
void write(Element parent, const DispatchInfo& dispatch, const KernelStop& stop);
void write(Element parent, const std::vector<Variable>& variables);

// A line for each, with the source that it is about.
std::string obstaclesText(const DispatchInfo& dispatch, const std::vector<Obstacle>& obstacles);
std::string reportText(const DispatchInfo& dispatch, const KernelReport& report);

} // namespace stillframe::protocol
