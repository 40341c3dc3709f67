// Whether the driver's timer queries tell the truth. The player's thread.
#pragma once

#include "wrappers/gl/replay/device.h"

namespace stillframe::gl {

struct TimerVerdict {
    bool sound = false;
    std::string reason;
};

// Times one costly draw of our own both by a query and by the wall clock.
TimerVerdict checkTimer(Device& device);

bool hasTimer(const Features& features);
// Waits for it. No query buffer may be bound.
std::uint64_t readQuery(const Features& features, GLuint name);
// How long `work` takes the GPU, with nothing else in flight.
double wallMilliseconds(const std::function<void()>& work);

} // namespace stillframe::gl
