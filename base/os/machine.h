// What the machine as a whole gives. Any thread.
#pragma once

#include "base/bytes.h"

#include <string>

namespace stillframe::os {

std::string machineName();
// Fit for a secret; at most 256. Throws std::system_error.
base::Bytes randomBytes(std::size_t count);

} // namespace stillframe::os
