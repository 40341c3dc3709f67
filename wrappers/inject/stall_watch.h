// Tells a program that waits for a stopped clock, and so would never end its frame, from one whose
// frame is only slow. The notes come from any thread, a signal handler too; one thread judges.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

namespace stillframe::inject {

class StallWatch {
public:
    using Duration = std::chrono::milliseconds;
    static constexpr Duration betweenLooks{100};

    static void noteFrameThread() { isFrameThread = true; }
    static void noteClockRead() {
        (isFrameThread ? frameThreadRead : otherThreadRead).store(true, std::memory_order_relaxed);
    }
    // A frame has ended, or a call has brought its end nearer.
    static void noteProgress() { progressed.store(true, std::memory_order_relaxed); }

    // How far to move the clock now. Never further, in all, than real time has gone.
    Duration look(bool frameIsAwaited) {
        const bool byFrameThread = frameThreadRead.exchange(false);
        const bool byOthers = otherThreadRead.exchange(false);
        if (progressed.exchange(false) || !frameIsAwaited) {
            *this = {};
            return {};
        }
        m_stalled += betweenLooks;
        m_looksWithReads += byFrameThread ? 1 : 0;
        // Another thread may pace the frames, but one that plays sound reads the clock as well.
        if (!(byFrameThread && m_looksWithReads >= 2) && !(byOthers && m_stalled >= longStall))
            return {};
        const Duration step = std::min(std::max(m_given, oneFrame), m_stalled - m_given);
        m_given += step;
        return step;
    }

private:
    static constexpr Duration oneFrame{17};
    static constexpr Duration longStall{3000};

    static inline thread_local bool isFrameThread = false;
    static inline std::atomic<bool> frameThreadRead;
    static inline std::atomic<bool> otherThreadRead;
    static inline std::atomic<bool> progressed;

    Duration m_stalled{0};
    Duration m_given{0};
    int m_looksWithReads = 0;
};

} // namespace stillframe::inject
