// Turns a system call's failure into an exception. Any thread.
#pragma once

#include <cerrno>
#include <system_error>

namespace stillframe::os {

inline int checked(long result, const char* what) {
    if (result < 0)
        throw std::system_error(errno, std::generic_category(), what);
    return int(result);
}

} // namespace stillframe::os
