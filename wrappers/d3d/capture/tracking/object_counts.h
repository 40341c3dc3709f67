// Counts the program's objects, through a token that each holds until it dies. Any thread.
#pragma once

#include "protocol/link/live_objects.h"
#include "wrappers/d3d/calls/api.h"

struct IUnknown;

namespace stillframe::d3d {

// Once the program has created it.
void countObject(IUnknown* object, ObjectClass objectClass);
std::vector<protocol::LiveKind> countObjects();

} // namespace stillframe::d3d
