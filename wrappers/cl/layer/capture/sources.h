// Gathers all the text that a program was compiled from, so that its capture needs no other file.
// Any thread.
#pragma once

#include "wrappers/cl/layer/tracking/objects.h"

namespace stillframe::cl {

// Fills in the files and the units. Returns a warning for each #include that it cannot follow.
std::vector<std::string> addSources(Dispatch& dispatch,
                                    const std::vector<Compilation>& compilations);

} // namespace stillframe::cl
