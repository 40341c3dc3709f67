#include "wrappers/inject/clock.h"

#include "wrappers/inject/linux/next_function.h"
#include "wrappers/inject/stall_watch.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <functional>
#include <mutex>
#include <pthread.h>

namespace stillframe::inject {
namespace {

constexpr std::array wallClocks{CLOCK_REALTIME,
                                CLOCK_MONOTONIC,
                                CLOCK_MONOTONIC_RAW,
                                CLOCK_REALTIME_COARSE,
                                CLOCK_MONOTONIC_COARSE,
                                CLOCK_BOOTTIME,
                                CLOCK_TAI};
// The finest step that gettimeofday shows.
constexpr std::int64_t creepNanoseconds = 1000;

struct Anchor {
    std::atomic<std::int64_t> real;
    std::atomic<std::int64_t> seen;
};

// Readers take no lock: they read again if `sequence` was odd or has moved.
std::atomic<std::uint32_t> sequence;
std::array<Anchor, CLOCK_TAI + 1> anchors;
std::atomic<double> rate = 1;
std::atomic<bool> creeping;
std::atomic<std::int64_t> added;
std::atomic<bool> changed;

std::mutex writing;
double chosenSpeed = 1;
bool chosenRealPause = false;
int freezes = 0;

std::int64_t project(clockid_t clock, std::int64_t real) {
    const Anchor& anchor = anchors[clock];
    return anchor.seen + static_cast<std::int64_t>(static_cast<double>(real - anchor.real) * rate);
}

void reanchor() {
    // A handler that read a clock on this thread now would wait for ever.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    ++sequence;
    for (const clockid_t clock : wallClocks) {
        const auto real = static_cast<std::int64_t>(realNanoseconds(clock));
        anchors[clock].seen = changed ? project(clock, real) : real;
        anchors[clock].real = real;
    }
    rate = freezes > 0 ? 0 : chosenSpeed;
    creeping = rate == 0 && !chosenRealPause;
    changed = true;
    ++sequence;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void change(const std::function<void()>& edit) {
    // Nobody would ever restart the clock of a forked child.
    [[maybe_unused]] static const int registered =
        pthread_atfork([] { writing.lock(); }, [] { writing.unlock(); },
                       [] {
                           chosenSpeed = 1;
                           freezes = 0;
                           reanchor();
                           writing.unlock();
                       });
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

ClockFreeze::ClockFreeze() {
    change([] { ++freezes; });
}

ClockFreeze::~ClockFreeze() {
    change([] { freezes = std::max(freezes - 1, 0); });
}

std::uint64_t realNanoseconds(clockid_t clock) {
    static constinit NextFunction<int(clockid_t, timespec*)> next("clock_gettime", -1);
    timespec now{};
    next(clock, &now);
    return now.tv_sec * std::uint64_t{1'000'000'000} + now.tv_nsec;
}

bool isVirtual(clockid_t clock) {
    return changed.load(std::memory_order_relaxed) &&
           std::ranges::find(wallClocks, clock) != wallClocks.end();
}

std::int64_t virtualNanoseconds(clockid_t clock) {
    StallWatch::noteClockRead();
    for (;;) {
        const std::uint32_t before = sequence;
        const std::int64_t seen = project(clock, static_cast<std::int64_t>(realNanoseconds(clock)));
        if (before % 2 == 0 && sequence == before)
            return seen + (creeping ? added += creepNanoseconds : added.load());
    }
}

} // namespace stillframe::inject
