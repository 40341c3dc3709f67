// SVM that is no argument of a kernel, but that pointers in its memory lead to. A capture's thread,
// while the kernel is kept from starting.
#pragma once

#include "wrappers/cl/layer/capture/snapshot.h"

namespace stillframe::cl {

// Appends each to the snapshot's allocations, and returns their contents in that order.
std::vector<protocol::Bytes> addReachableSvm(Snapshot& snapshot,
                                             const std::vector<protocol::ByteView>& inputs);

} // namespace stillframe::cl
