// The limits on waiting that the user can set. Plain values.
#pragma once

#include <chrono>

namespace stillframe::server {

struct Timeouts {
    // For a program to appear, to answer, or to get any nearer to the wanted frame.
    std::chrono::duration<double> target{30};
    // For a player to finish one call.
    std::chrono::duration<double> player{30};
    // For a process that the program left behind to make its first API call.
    std::chrono::duration<double> linger{5};
    // For a driver that is being probed to finish one step.
    std::chrono::duration<double> probe{10};
};

} // namespace stillframe::server
