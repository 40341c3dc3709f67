// Lets one thread at a time make a run of calls while a frame is recorded. Threads that alternated
// call by call would cost each replay a change of context for each call. It only delays a thread,
// as a scheduler might, and never for long. Any thread.
#pragma once

#include "base/os/clock.h"

#include <atomic>
#include <thread>

namespace stillframe::gl {

class Turns {
public:
    void await(std::uint32_t thread) {
        const std::uint64_t start = os::realNanoseconds();
        std::uint64_t now = start;
        for (std::uint64_t last = m_lastCall; m_thread != thread; last = m_lastCall) {
            const bool due = now > last + silence.count() || now > start + longestWait.count();
            if (due && m_lastCall.compare_exchange_strong(last, now))
                m_thread = thread;
            else if (!due)
                std::this_thread::sleep_for(silence);
            now = os::realNanoseconds();
        }
        m_lastCall.store(now, std::memory_order_relaxed);
    }

private:
    // After so long with no call, a thread counts as busy with something else, or as waiting for
    // us.
    static constexpr std::chrono::nanoseconds silence = std::chrono::microseconds(100);
    static constexpr std::chrono::nanoseconds longestWait = std::chrono::milliseconds(20);

    std::atomic<std::uint32_t> m_thread = 0;
    std::atomic<std::uint64_t> m_lastCall = 0; // in nanoseconds
};

} // namespace stillframe::gl
