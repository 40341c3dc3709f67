// Real time, whatever a hooked program is shown. Any thread.
#pragma once

#include <cstdint>

namespace stillframe::os {

// It never runs back. After the first call it is safe in a signal handler.
std::uint64_t realNanoseconds();

} // namespace stillframe::os
