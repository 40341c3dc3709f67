// All of a dispatch but its memory's contents. The enqueuing thread takes it, and a capture's
// thread completes it.
#pragma once

#include "wrappers/cl/layer/tracking/objects.h"

namespace stillframe::cl {

struct Snapshot {
    // Where an allocation's bytes are to be read.
    struct Place {
        std::shared_ptr<Memory> memory;
        Range range;
    };

    Dispatch dispatch;
    protocol::CaptureInfo info;
    std::vector<Place> places; // one for each allocation
    std::vector<Compilation> compilations;
    Setting setting;
    std::vector<Word> indirectPointers;
    cl_context context = nullptr;
    cl_device_id device = nullptr;
};

Snapshot takeSnapshot(const Queue& queue, const Kernel& kernel);
// Once the driver has accepted the call, so that its pointers can be trusted.
void addRange(Dispatch& dispatch, const Call& call);

// The capture's thread calls these in this order, while the kernel is kept from starting. What the
// last two cannot find out becomes a warning.

// Adds an allocation for each SVM that pointers lead to, and returns their contents in that order.
std::vector<protocol::Bytes> addReachableSvm(Snapshot& snapshot,
                                             const std::vector<protocol::ByteView>& inputs);
void addSources(Snapshot& snapshot);
void addDeviceMacros(Snapshot& snapshot);

} // namespace stillframe::cl
