#include "base/os/clock.h"

#include <windows.h>

namespace stillframe::os {

std::uint64_t realNanoseconds() {
    constexpr std::int64_t second = 1'000'000'000;
    LARGE_INTEGER count;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return count.QuadPart / frequency.QuadPart * second +
           count.QuadPart % frequency.QuadPart * second / frequency.QuadPart;
}

} // namespace stillframe::os
