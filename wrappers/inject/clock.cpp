#include "wrappers/inject/clock.h"

#include "base/os/clock.h"
#include "wrappers/inject/hooked_clocks.h"
#include "wrappers/inject/quiet_thread.h"
#include "wrappers/inject/stall_watch.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <mutex>

namespace stillframe::inject {
namespace {

// The finest step that gettimeofday shows.
constexpr std::int64_t creepNanoseconds = 1000;

struct Anchor {
    std::atomic<std::int64_t> real;
    std::atomic<std::int64_t> seen;
};

// Readers take no lock: they read again if `sequence` was odd or has moved.
std::atomic<std::uint32_t> sequence;
std::array<Anchor, clockIdLimit> anchors;
std::atomic<double> rate = 1;
std::atomic<bool> creeping;
std::atomic<std::int64_t> added;
std::atomic<bool> changed;

std::mutex writing;
double chosenSpeed = 1;
bool chosenRealPause = false;
int freezes = 0;
std::uint64_t frozenSince = 0;
std::uint64_t frozenBefore = 0;

std::int64_t project(ClockId clock, std::int64_t real) {
    const Anchor& anchor = anchors[clock];
    return anchor.seen + static_cast<std::int64_t>(static_cast<double>(real - anchor.real) * rate);
}

void reanchor() {
    // A handler that read a clock on this thread now would wait for ever.
    withoutSignals([] {
        ++sequence;
        for (const ClockId clock : hookedClocks()) {
            const std::int64_t real = unhookedNanoseconds(clock);
            anchors[clock].seen = changed ? project(clock, real) : real;
            anchors[clock].real = real;
        }
        rate = freezes > 0 ? 0 : chosenSpeed;
        creeping = rate == 0 && !chosenRealPause;
        changed = true;
        ++sequence;
    });
}

void change(const std::function<void()>& edit) {
    const std::lock_guard lock(writing);
    edit();
    reanchor();
}

} // namespace

void setClockSpeed(double speed, bool realPause) {
    if (changed || speed != 1 || realPause)
        change([&] {
            chosenSpeed = speed;
            chosenRealPause = realPause;
        });
}

bool clockIsStopped() {
    const std::lock_guard lock(writing);
    return chosenSpeed == 0;
}

void advanceClock(std::chrono::nanoseconds amount) {
    added += amount.count();
}

std::uint64_t frozenNanoseconds() {
    const std::lock_guard lock(writing);
    return frozenBefore + (freezes > 0 ? os::realNanoseconds() - frozenSince : 0);
}

ClockFreeze::ClockFreeze() {
    change([] {
        if (freezes++ == 0)
            frozenSince = os::realNanoseconds();
    });
}

ClockFreeze::~ClockFreeze() {
    change([] {
        if (freezes > 0 && --freezes == 0)
            frozenBefore += os::realNanoseconds() - frozenSince;
    });
}

bool isVirtual(ClockId clock) {
    return changed.load(std::memory_order_relaxed) && std::ranges::count(hookedClocks(), clock) > 0;
}

std::int64_t virtualNanoseconds(ClockId clock) {
    StallWatch::noteClockRead();
    for (;;) {
        const std::uint32_t before = sequence;
        const std::int64_t seen = project(clock, unhookedNanoseconds(clock));
        if (before % 2 == 0 && sequence == before)
            return seen + (creeping ? added += creepNanoseconds : added.load());
    }
}

void lockClock() {
    writing.lock();
}

void unlockClock() {
    writing.unlock();
}

// Nobody else would ever restart it.
void restartClockInChild() {
    chosenSpeed = 1;
    freezes = 0;
    if (changed)
        reanchor();
    unlockClock();
}

} // namespace stillframe::inject
