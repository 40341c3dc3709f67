// For the server and the players, which make and drop pictures and blocks of some megabytes all
// the time. Call it first in `main`.
#pragma once

#include <algorithm>
#include <malloc.h>

namespace stillframe::os {

// Memory that is fresh from the kernel costs more in page faults than the work that is done in it.
inline void keepHeapWarm([[maybe_unused]] int spareMegabytes = 32) {
#ifndef _WIN32
    ::mallopt(M_MMAP_THRESHOLD, std::min(spareMegabytes / 2, 32) << 20);
    ::mallopt(M_TRIM_THRESHOLD, spareMegabytes << 20);
    // Only the first arena can be made to give all that back.
    ::mallopt(M_ARENA_MAX, 1);
#endif
}

// After a burst of work that will not soon come again.
inline void coolHeap() {
#ifndef _WIN32
    ::malloc_trim(0);
#endif
}

} // namespace stillframe::os
