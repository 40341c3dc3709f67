// Libraries keep a program's binary, and make the next program from that, often in another process.
// This remembers what each binary of the run was compiled from. Any thread.
#pragma once

#include "wrappers/cl/layer/tracking/objects.h"

namespace stillframe::cl {

void rememberBinary(std::string_view binary, const std::vector<Compilation>& compilations);
// Empty for a binary that was not seen being made.
std::vector<Compilation> compilationsOf(std::string_view binary);

} // namespace stillframe::cl
