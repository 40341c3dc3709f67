// Whoever waits for a slow operation: an HTTP client or the command line. Used only by the thread
// that does the waiting, so a slow caller delays nobody else.
#pragma once

#include "protocol/link/message.h"

#include <chrono>
#include <mutex>
#include <utility>

namespace stillframe::server {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// How long a wait may go on before it looks at its caller again.
constexpr std::chrono::milliseconds waitSlice{25};

class Caller {
public:
    virtual ~Caller() = default;

    // Throws an Interrupted error once nobody wants the result.
    virtual void checkPresent() = 0;
    virtual void report(const protocol::Progress& /*progress*/) {}
};

// By the wall clock, since GCC's ThreadSanitizer does not see a lock that waits by the steady one.
inline bool tryForASlice(std::unique_lock<std::timed_mutex>& turn) {
    return turn.try_lock_until(std::chrono::system_clock::now() + waitSlice);
}

inline std::unique_lock<std::timed_mutex> takeTurn(std::timed_mutex& mutex, Caller& caller) {
    std::unique_lock turn(mutex, std::defer_lock);
    while (!tryForASlice(turn))
        caller.checkPresent();
    return turn;
}

// Tells when a count has stood still for too long, which slow work never does.
class StallTimer {
public:
    explicit StallTimer(Seconds limit) : m_limit(limit) {}

    bool stalled(std::uint64_t count = 0) {
        if (std::exchange(m_count, count) != count)
            m_changed = Clock::now();
        return Clock::now() - m_changed > m_limit;
    }

private:
    Seconds m_limit;
    std::uint64_t m_count = 0;
    Clock::time_point m_changed = Clock::now();
};

} // namespace stillframe::server
