#include "wrappers/gl/capture/turns.h"

#include "base/os/clock.h"

#include <thread>

namespace stillframe::gl {
namespace {

// After so long with no call, a thread counts as busy with something else, or as waiting for us.
constexpr std::chrono::nanoseconds silence = std::chrono::microseconds(100);
constexpr std::chrono::nanoseconds longestWait = std::chrono::milliseconds(20);

} // namespace

void Turns::await(std::uint32_t thread) {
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

} // namespace stillframe::gl
