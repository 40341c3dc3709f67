// Tells which calls of a snapshot only set what a new context or object has anyway. The player's
// thread.
#pragma once

#include "wrappers/gl/replay/capture_file.h"

#include <unordered_set>

namespace stillframe::gl {

class Defaults {
public:
    // It asks the driver, and runs none of the capture's calls. With no driver it knows of none.
    explicit Defaults(const CaptureFile& file);

    bool sets(std::uint32_t context, Call call) const;

private:
    std::unordered_set<std::uint64_t> m_calls;
};

// Whether a new context takes what this sets from its first surface.
bool startsFromSurface(Call call);

} // namespace stillframe::gl
