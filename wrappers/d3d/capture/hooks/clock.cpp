// wrappers/inject/clock.h, on Windows, and the clocks that the program reads through it. Windows
// waits for spans rather than until moments, so its waits need no hooks.
#include "wrappers/inject/clock.h"

#include "wrappers/d3d/capture/hooks/imports.h"
#include "wrappers/inject/stall_watch.h"

#include <mmsystem.h>

#include <mutex>

namespace stillframe::inject {
namespace {

constexpr std::int64_t second = 1'000'000'000;
constexpr std::int64_t millisecond = 1'000'000;
constexpr std::int64_t creepNanoseconds = 1000;

std::int64_t counterFrequency() {
    LARGE_INTEGER frequency;
    QueryPerformanceFrequency(&frequency);
    return frequency.QuadPart;
}

std::int64_t realCounter() {
    LARGE_INTEGER count;
    QueryPerformanceCounter(&count);
    return count.QuadPart;
}

// Without overflow.
std::int64_t rescale(std::int64_t value, std::int64_t from, std::int64_t to) {
    return value / from * to + value % from * to / from;
}

// Once time is first changed, each clock is what it read then plus the time seen since.
struct VirtualTime {
    std::atomic<bool> changed;
    std::mutex mutex;
    double speed = 1;
    bool realPause = false;
    int freezes = 0;
    std::int64_t realAtAnchor = 0;
    std::int64_t seenAtAnchor = 0;
    std::int64_t firstCounter = 0;
    std::uint64_t firstTicks = 0;
    std::uint64_t firstFileTime = 0;
    DWORD firstMediaTime = 0;

    double rate() const { return freezes > 0 ? 0 : speed; }
    std::int64_t seenAt(std::int64_t real) const {
        return seenAtAnchor + std::int64_t(double(real - realAtAnchor) * rate());
    }

    // Before any change, with the lock held.
    void anchor() {
        if (!changed) {
            firstCounter = realCounter();
            firstTicks = GetTickCount64();
            firstMediaTime = timeGetTime();
            GetSystemTimeAsFileTime(reinterpret_cast<FILETIME*>(&firstFileTime));
        }
        const auto real = std::int64_t(realNanoseconds());
        seenAtAnchor = changed ? seenAt(real) : 0;
        realAtAnchor = real;
        changed = true;
    }

    std::int64_t seen() {
        StallWatch::noteClockRead();
        const std::lock_guard lock(mutex);
        if (rate() == 0 && !realPause)
            seenAtAnchor += creepNanoseconds;
        return seenAt(std::int64_t(realNanoseconds()));
    }
};

VirtualTime& virtualTime = *new VirtualTime;

BOOL onCounter(BOOL(WINAPI* original)(LARGE_INTEGER*), LARGE_INTEGER* count) {
    const BOOL result = original(count);
    if (result && virtualTime.changed)
        count->QuadPart =
            virtualTime.firstCounter + rescale(virtualTime.seen(), second, counterFrequency());
    return result;
}

template <class Ticks>
Ticks onTickCount(Ticks(WINAPI* original)()) {
    return virtualTime.changed ? Ticks(virtualTime.firstTicks + virtualTime.seen() / millisecond)
                               : original();
}

DWORD onMediaTime(DWORD(WINAPI* original)()) {
    return virtualTime.changed
               ? DWORD(virtualTime.firstMediaTime + virtualTime.seen() / millisecond)
               : original();
}

// `precise` only makes two functions of it.
template <bool precise>
void onFileTime(void(WINAPI* original)(FILETIME*), FILETIME* time) {
    if (!virtualTime.changed)
        return original(time);
    const std::uint64_t now = virtualTime.firstFileTime + virtualTime.seen() / 100;
    *time = {DWORD(now), DWORD(now >> 32)};
}

} // namespace

void setClockSpeed(double speed, bool realPause) {
    const std::lock_guard lock(virtualTime.mutex);
    if (!virtualTime.changed && speed == 1 && !realPause)
        return;
    virtualTime.anchor();
    virtualTime.speed = speed;
    virtualTime.realPause = realPause;
}

bool clockIsStopped() {
    const std::lock_guard lock(virtualTime.mutex);
    return virtualTime.speed == 0;
}

void advanceClock(std::chrono::nanoseconds amount) {
    const std::lock_guard lock(virtualTime.mutex);
    virtualTime.anchor();
    virtualTime.seenAtAnchor += amount.count();
}

ClockFreeze::ClockFreeze() {
    const std::lock_guard lock(virtualTime.mutex);
    virtualTime.anchor();
    ++virtualTime.freezes;
}

ClockFreeze::~ClockFreeze() {
    const std::lock_guard lock(virtualTime.mutex);
    virtualTime.anchor();
    --virtualTime.freezes;
}

std::uint64_t realNanoseconds(clockid_t /*clock*/) {
    return rescale(realCounter(), counterFrequency(), second);
}

} // namespace stillframe::inject

namespace stillframe::d3d {

std::span<const ImportHook> clockHooks() {
    static const ImportHook hooks[] = {
        importHook<&inject::onCounter>("QueryPerformanceCounter"),
        importHook<&inject::onTickCount<DWORD>>("GetTickCount"),
        importHook<&inject::onTickCount<ULONGLONG>>("GetTickCount64"),
        importHook<&inject::onMediaTime>("timeGetTime"),
        importHook<&inject::onFileTime<false>>("GetSystemTimeAsFileTime"),
        importHook<&inject::onFileTime<true>>("GetSystemTimePreciseAsFileTime")};
    return hooks;
}

} // namespace stillframe::d3d
