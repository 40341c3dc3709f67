// Tells a program that waits for a stopped clock, and so would never end its frame, from one whose
// frame is only slow. The notes come from any thread, a signal handler too; one thread judges.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

namespace stillframe::inject {

struct StallNotes {
    std::atomic<bool> frameThreadRead;
    std::atomic<bool> otherThreadRead;
    std::atomic<bool> progressed;
};

// Like the clock, these are the same for all wrappers in a process.
#pragma GCC visibility push(default)
extern "C" {
extern StallNotes stillframe_stall_notes;
extern __thread bool stillframe_is_frame_thread;
}
#pragma GCC visibility pop

class StallWatch {
public:
    using Duration = std::chrono::milliseconds;
    static constexpr Duration betweenLooks{100};

    static void noteFrameThread() { stillframe_is_frame_thread = true; }
    static void noteClockRead() {
        (stillframe_is_frame_thread ? notes.frameThreadRead : notes.otherThreadRead)
            .store(true, std::memory_order_relaxed);
    }
    // A frame has ended, or a call has brought its end nearer.
    static void noteProgress() { notes.progressed.store(true, std::memory_order_relaxed); }

    // How far to move the clock now. Never further, in all, than real time has gone.
    Duration look(bool frameIsAwaited) {
        const bool byFrameThread = notes.frameThreadRead.exchange(false);
        const bool byOthers = notes.otherThreadRead.exchange(false);
        if (notes.progressed.exchange(false) || !frameIsAwaited) {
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

    static constexpr StallNotes& notes = stillframe_stall_notes;

    Duration m_stalled{0};
    Duration m_given{0};
    int m_looksWithReads = 0;
};

} // namespace stillframe::inject
