// From a constant range, libstdc++ 12's ranges::copy goes byte by byte. Any thread.
#pragma once

#include "base/bytes.h"

#include <algorithm>

namespace stillframe::base {

inline void copyBytes(ByteView from, std::uint8_t* to) {
    std::copy_n(from.data(), from.size(), to);
}

} // namespace stillframe::base
