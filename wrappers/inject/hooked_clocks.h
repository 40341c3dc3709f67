// Between the virtual clock and a system's hooks. Any thread, and a signal handler too.
#pragma once

#include <cstdint>
#include <span>

namespace stillframe::inject {

using ClockId = int;
constexpr ClockId clockIdLimit = 16;

// Each system defines these two. The first reading is taken when time is first changed.
std::span<const ClockId> hookedClocks();
std::int64_t unhookedNanoseconds(ClockId clock);

// False for a clock that is not hooked, and for all until time is first changed.
bool isVirtual(ClockId clock);
std::int64_t virtualNanoseconds(ClockId clock);

// For a system that forks: before, in the parent after, and in the child.
bool isFirstToFollowForks(); // only that wrapper must call them
void lockClock();
void unlockClock();
void restartClockInChild();

} // namespace stillframe::inject
