// Provisional extensions have changed their functions' parameters. Any thread.
#pragma once

#include "wrappers/cl/layer/hooks/functions.h"

namespace stillframe::cl {

// Whether that platform's function takes what the headers of this build say. A hook for one that
// does not would drop arguments. The platform may be null, if the program named none.
bool matchesOurHeaders(Id function, cl_platform_id platform);

} // namespace stillframe::cl
