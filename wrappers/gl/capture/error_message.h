// What the driver has to say of a call that has just failed. On the context's thread.
#pragma once

#include "wrappers/gl/state/driver.h"

namespace stillframe::gl {

// Makes the call again while listening, so it must be one that changes nothing when it fails. The
// program's callback, log and filters see none of this. Empty if the driver has no debug output.
std::string messageOfFailure(const Features& features, Arguments call);

} // namespace stillframe::gl
