// For the server and the players, which make and drop pictures and blocks of some megabytes all
// the time. Call it first in `main`.
#pragma once

#include <malloc.h>

namespace stillframe::protocol {

// Memory that is fresh from the kernel costs more in page faults than the work that is done in it.
inline void keepHeapWarm() {
    ::mallopt(M_MMAP_THRESHOLD, 16 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

} // namespace stillframe::protocol
