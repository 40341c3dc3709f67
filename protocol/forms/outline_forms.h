// The XML form of a frame's outline (docs/profiling.md). Any thread.
#pragma once

#include "protocol/data/outline.h"
#include "protocol/forms/form.h"

namespace stillframe::protocol {

void describeDraws(Form form, std::string& name, DrawSet& draws); // as attributes
// Its passes are a reply of their own.
void describe(Form form, Outline& outline);
void describe(Form form, std::vector<Pass>& passes);

} // namespace stillframe::protocol
