// Whether the driver's timer queries tell the truth. The player's thread.
#pragma once

#include "wrappers/gl/replay/device.h"

namespace stillframe::gl {

struct TimerVerdict {
    bool sound = false;
    std::string reason;

    const char* method() const { return sound ? "TimerQuery" : "WallClock"; }
};

// Times one costly draw of our own both by a query and by the wall clock.
TimerVerdict checkTimer(Device& device);

bool hasTimer(const Features& features);
// Whether, since this was last asked, something such as a change of clock rate made times void.
bool timerWasDisturbed(const Features& features);
// Waits for it. Empty if the query never ran.
std::optional<std::uint64_t> readQuery(const Features& features, GLuint name);
// How long `work` takes the GPU, with nothing else in flight.
double wallMilliseconds(const std::function<void()>& work);

} // namespace stillframe::gl
