// The names by which a source may ask its compiler what it is compiled for. Any thread.
#pragma once

#include "wrappers/cl/protocol/dispatch.h"

#include <set>

namespace stillframe::cl {

// Those in conditions, those that they may expand to, and those spelled like __OPENCL_VERSION__.
std::set<std::string> testedMacros(const std::vector<SourceFile>& files, const Unit& unit);

} // namespace stillframe::cl
