// Provisional extensions have changed their functions' parameters. Any thread.
#pragma once

#include "wrappers/cl/layer/hooks/functions.h"

#include <string_view>

namespace stillframe::cl {

// Whether that platform's function takes what the headers of this build say. A hook for one that
// does not would drop arguments. The platform may be null, if the program named none.
bool matchesOurHeaders(std::string_view function, cl_platform_id platform);

} // namespace stillframe::cl
