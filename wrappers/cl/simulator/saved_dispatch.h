// A capture's contents, checked so that nothing in it leads out of bounds. Plain values.
#pragma once

#include "wrappers/cl/protocol/dispatch.h"
#include "wrappers/cl/protocol/kernel_data.h"

namespace stillframe::cl {

struct SavedDispatch : Dispatch {
    explicit SavedDispatch(const std::string& path);

    std::vector<std::string> warnings;
    Setting setting;                      // its lists are as long as the dispatch's
    std::vector<protocol::Bytes> inputs;  // one for each allocation
    std::vector<protocol::Bytes> outputs; // empty for one that was not read back
    bool hasOutputs = false;
};

// Thrown for a kernel that cannot be simulated, or no further.
struct Unsupported {
    std::vector<protocol::Obstacle> obstacles;
};

} // namespace stillframe::cl
