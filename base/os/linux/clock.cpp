#include "base/os/clock.h"

#include <ctime>
#include <dlfcn.h>

namespace stillframe::os {

std::uint64_t realNanoseconds() {
    // To ask for a version passes over the hooks, which have none.
    static const auto read = [] {
        void* own = ::dlvsym(RTLD_DEFAULT, "clock_gettime", "GLIBC_2.17");
        return own != nullptr ? reinterpret_cast<decltype(&::clock_gettime)>(own) : ::clock_gettime;
    }();
    timespec now{};
    read(CLOCK_MONOTONIC, &now);
    return now.tv_sec * std::uint64_t{1'000'000'000} + now.tv_nsec;
}

} // namespace stillframe::os
