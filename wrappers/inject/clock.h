// The time that the program sees. It equals real time until it is first changed, never runs back,
// and leaves out what passed while it was frozen. Any thread; reading is safe in a signal handler.
#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>

namespace stillframe::inject {

// At speed 0 the clocks stand still if `realPause` is set, and otherwise creep with each read.
void setClockSpeed(double speed, bool realPause);
bool clockIsStopped();
void advanceClock(std::chrono::nanoseconds amount);

// Hides our own work, or a held frame, from the program.
class ClockFreeze {
public:
    ClockFreeze();
    ~ClockFreeze();
    ClockFreeze(const ClockFreeze&) = delete;
    ClockFreeze& operator=(const ClockFreeze&) = delete;
};

std::uint64_t realNanoseconds(clockid_t clock = CLOCK_MONOTONIC);

// For the hooks. False for CPU clocks, and for all until time is first changed.
bool isVirtual(clockid_t clock);
std::int64_t virtualNanoseconds(clockid_t clock);

} // namespace stillframe::inject
