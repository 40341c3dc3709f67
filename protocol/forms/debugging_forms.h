// The XML form of the types of debugging_data.h (docs/debugging.md). Any thread.
#pragma once

#include "protocol/data/debugging_data.h"
#include "protocol/forms/form.h"

namespace stillframe::protocol {

const char* nameOf(Fate fate);
const char* nameOf(Experiment::Kind kind);
// A float without the digits that widening it would add; an integer with all of its own.
std::string channelText(double value);
// The last of those that came furthest; null if there is none.
const Fragment* decisiveFragment(const PixelEvent& event);

void describe(Form form, PixelValue& value); // as attributes
void describe(Form form, std::vector<Fragment>& fragments);
void describe(Form form, PixelHistory& history);
void describe(Form form, std::vector<Experiment>& experiments);
void describe(Form form, std::vector<CallNote>& notes);

} // namespace stillframe::protocol
