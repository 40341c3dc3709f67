// All of a dispatch that is known when it is enqueued: everything but its memory's contents. The
// enqueuing thread.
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

} // namespace stillframe::cl
