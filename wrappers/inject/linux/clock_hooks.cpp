// The C library's clocks and its waits that end at an absolute time, as the program sees them.
#include "wrappers/inject/hooked_clocks.h"
#include "wrappers/inject/linux/loaded_objects.h"
#include "wrappers/inject/linux/next_function.h"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstring>
#include <ctime>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <string_view>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <threads.h>
#include <unistd.h>

namespace {

using namespace stillframe::inject;

constexpr std::int64_t second = 1'000'000'000;

// Each hooked function, and how it fails.
// clang-format off
#define HOOKED(X) \
    X(clock_gettime, -1) \
    X(timespec_get, 0) \
    X(gettimeofday, -1) \
    X(time, -1) \
    X(clock_nanosleep, ENOSYS) \
    X(timerfd_settime, -1) \
    X(timer_settime, -1) \
    X(sem_timedwait, -1) \
    X(sem_clockwait, -1) \
    X(cnd_timedwait, thrd_error) \
    X(mtx_timedlock, thrd_error) \
    X(pthread_cond_timedwait, ENOSYS) \
    X(pthread_cond_clockwait, ENOSYS) \
    X(pthread_timedjoin_np, ENOSYS) \
    X(pthread_clockjoin_np, ENOSYS) \
    X(pthread_mutex_timedlock, ENOSYS) \
    X(pthread_mutex_clocklock, ENOSYS) \
    X(pthread_rwlock_timedrdlock, ENOSYS) \
    X(pthread_rwlock_clockrdlock, ENOSYS) \
    X(pthread_rwlock_timedwrlock, ENOSYS) \
    X(pthread_rwlock_clockwrlock, ENOSYS)
// clang-format on

#ifdef STILLFRAME_TIME64_NAMES
#define SYMBOL(name)                                                                               \
    (std::string_view(#name) == "clock_nanosleep" ? "__clock_nanosleep_time64" : "__" #name "64")
#else
#define SYMBOL(name) #name
constinit NextFunction<long(long, ...)> nextSyscall("syscall", -1);
#endif

#define NEXT(name) next_##name
#define DECLARE(name, failure)                                                                     \
    constinit NextFunction<decltype(name)> NEXT(name)(SYMBOL(name), failure);
#pragma GCC diagnostic ignored "-Wignored-attributes"
HOOKED(DECLARE)

// Later, a look-up could fall in a signal handler, or take away an error that dlerror still owes.
[[gnu::constructor]] void findAll() {
#define FIND(name, failure) NEXT(name).find();
    HOOKED(FIND)
#ifndef STILLFRAME_TIME64_NAMES
    nextSyscall.find();
#endif
}

#define CALLER __builtin_return_address(0)

// Drivers time their own waits and frames, and must keep real time; so must we.
bool keepsRealTime(void* caller) {
    const char* library = objectAt(caller);
    const char* slash = library != nullptr ? std::strrchr(library, '/') : nullptr;
    return slash != nullptr &&
           std::ranges::any_of(std::array{"_dri.so", "/libgallium", "/libGLX_", "/libEGL_",
                                          "/libnvidia-", "/libcuda.", "/libdrm", "/libvulkan_",
                                          "/libpocl", "/libstillframe"},
                               [&](const char* part) { return std::strstr(slash, part); });
}

bool seesVirtual(clockid_t clock, void* caller) {
    return isVirtual(clock) && !keepsRealTime(caller);
}

timespec toTimespec(std::int64_t nanoseconds) {
    return {static_cast<time_t>(nanoseconds / second), static_cast<long>(nanoseconds % second)};
}

// A deadline of the program's, moved so that the wait lasts as long as it meant.
class Deadline {
public:
    Deadline(clockid_t clock, const timespec* deadline, void* caller) : m_deadline(deadline) {
        constexpr std::int64_t never = sizeof(time_t) == 8 ? 1LL << 32 : INT32_MAX - 1;
        if (!seesVirtual(clock, caller) || deadline == nullptr || deadline->tv_sec > never ||
            deadline->tv_sec <= 0 || deadline->tv_nsec < 0 || deadline->tv_nsec >= second)
            return;
        const std::int64_t left =
            deadline->tv_sec * second + deadline->tv_nsec - virtualNanoseconds(clock);
        m_moved = toTimespec(unhookedNanoseconds(clock) + std::max<std::int64_t>(left, 0));
        m_deadline = &m_moved;
    }
    operator const timespec*() const { return m_deadline; }

private:
    const timespec* m_deadline;
    timespec m_moved{};
};

// A condition variable does not say which clock it was given, but the two lie decades apart.
clockid_t clockOf(const timespec* deadline) {
    constexpr time_t tenYears = 315'000'000;
    return deadline->tv_sec < tenYears ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

itimerspec movedTimer(const itimerspec& timer, void* caller) {
    const Deadline deadline(clockOf(&timer.it_value), &timer.it_value, caller);
    return {timer.it_interval, *static_cast<const timespec*>(deadline)};
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

int clock_gettime(clockid_t clock, timespec* now) {
    if (!seesVirtual(clock, CALLER))
        return NEXT(clock_gettime)(clock, now);
    *now = toTimespec(virtualNanoseconds(clock));
    return 0;
}

int timespec_get(timespec* now, int base) {
    if (base != TIME_UTC || !seesVirtual(CLOCK_REALTIME, CALLER))
        return NEXT(timespec_get)(now, base);
    *now = toTimespec(virtualNanoseconds(CLOCK_REALTIME));
    return base;
}

int gettimeofday(timeval* now, void* zone) {
    const int result = NEXT(gettimeofday)(now, zone);
    // The header promises a pointer, but the kernel takes null.
    timeval* const volatile given = now;
    if (result == 0 && given != nullptr && seesVirtual(CLOCK_REALTIME, CALLER)) {
        const timespec seen = toTimespec(virtualNanoseconds(CLOCK_REALTIME));
        *now = {seen.tv_sec, seen.tv_nsec / 1000};
    }
    return result;
}

time_t time(time_t* now) {
    if (!seesVirtual(CLOCK_REALTIME, CALLER))
        return NEXT(time)(now);
    const time_t seen = toTimespec(virtualNanoseconds(CLOCK_REALTIME)).tv_sec;
    return now != nullptr ? *now = seen : seen;
}

int clock_nanosleep(clockid_t clock, int flags, const timespec* until, timespec* left) {
    if ((flags & TIMER_ABSTIME) == 0)
        return NEXT(clock_nanosleep)(clock, flags, until, left);
    return NEXT(clock_nanosleep)(clock, flags, Deadline(clock, until, CALLER), left);
}

int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                           const timespec* until) {
    return NEXT(pthread_cond_timedwait)(condition, mutex, Deadline(clockOf(until), until, CALLER));
}

int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const timespec* until) {
    return NEXT(pthread_cond_clockwait)(condition, mutex, clock, Deadline(clock, until, CALLER));
}

int cnd_timedwait(cnd_t* condition, mtx_t* mutex, const timespec* until) {
    return NEXT(cnd_timedwait)(condition, mutex, Deadline(CLOCK_REALTIME, until, CALLER));
}

int pthread_timedjoin_np(pthread_t thread, void** result, const timespec* until) {
    return NEXT(pthread_timedjoin_np)(thread, result, Deadline(CLOCK_REALTIME, until, CALLER));
}

int pthread_clockjoin_np(pthread_t thread, void** result, clockid_t clock, const timespec* until) {
    return NEXT(pthread_clockjoin_np)(thread, result, clock, Deadline(clock, until, CALLER));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define TIMED_WAIT(name, Object)                                                                   \
    int name(Object* object, const timespec* until) {                                              \
        return NEXT(name)(object, Deadline(CLOCK_REALTIME, until, CALLER));                        \
    }
#define CLOCK_WAIT(name, Object)                                                                   \
    int name(Object* object, clockid_t clock, const timespec* until) {                             \
        return NEXT(name)(object, clock, Deadline(clock, until, CALLER));                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

TIMED_WAIT(sem_timedwait, sem_t)
TIMED_WAIT(mtx_timedlock, mtx_t)
TIMED_WAIT(pthread_mutex_timedlock, pthread_mutex_t)
TIMED_WAIT(pthread_rwlock_timedrdlock, pthread_rwlock_t)
TIMED_WAIT(pthread_rwlock_timedwrlock, pthread_rwlock_t)
CLOCK_WAIT(sem_clockwait, sem_t)
CLOCK_WAIT(pthread_mutex_clocklock, pthread_mutex_t)
CLOCK_WAIT(pthread_rwlock_clockrdlock, pthread_rwlock_t)
CLOCK_WAIT(pthread_rwlock_clockwrlock, pthread_rwlock_t)

int timerfd_settime(int timer, int flags, const itimerspec* setting, itimerspec* old) {
    if ((flags & TFD_TIMER_ABSTIME) == 0 || setting == nullptr)
        return NEXT(timerfd_settime)(timer, flags, setting, old);
    const itimerspec moved = movedTimer(*setting, CALLER);
    return NEXT(timerfd_settime)(timer, flags, &moved, old);
}

int timer_settime(timer_t timer, int flags, const itimerspec* setting, itimerspec* old) {
    if ((flags & TIMER_ABSTIME) == 0 || setting == nullptr)
        return NEXT(timer_settime)(timer, flags, setting, old);
    const itimerspec moved = movedTimer(*setting, CALLER);
    return NEXT(timer_settime)(timer, flags, &moved, old);
}

#ifndef STILLFRAME_TIME64_NAMES
// std::future, Rust and others wait on a futex themselves, with an absolute time.
long syscall(long number, ...) {
    std::array<long, 6> with{};
    va_list list;
    va_start(list, number);
    for (long& argument : with)
        argument = va_arg(list, long);
    va_end(list);
    const bool absolute =
        number == SYS_futex && (with[1] & FUTEX_CMD_MASK & 0xFFFF) == FUTEX_WAIT_BITSET;
    const Deadline deadline(
        (with[1] & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC,
        absolute ? reinterpret_cast<const timespec*>(with[3]) : nullptr, CALLER);
    if (absolute)
        with[3] = reinterpret_cast<long>(static_cast<const timespec*>(deadline));
    return nextSyscall(number, with[0], with[1], with[2], with[3], with[4], with[5]);
}
#endif

} // extern "C"
#pragma GCC visibility pop
