// A thread that waits on a condition, and is woken to stop when this is destroyed.
// It stands in for waits that take a stop token. Without futexes, as on Windows, libstdc++ 12 can
// lose the wake-up inside std::stop_callback, and both threads then wait for ever.
#pragma once

#include <condition_variable>
#include <thread>

namespace stillframe::base {

class WaitingThread {
public:
    // `work` must look at its stop token with the mutex held before each wait.
    template <class Work>
    WaitingThread(std::mutex& mutex, std::condition_variable& changed, Work work)
        : m_mutex(mutex), m_changed(changed), m_thread(std::move(work)) {}
    WaitingThread(const WaitingThread&) = delete;
    WaitingThread& operator=(const WaitingThread&) = delete;

    ~WaitingThread() {
        const std::lock_guard lock(m_mutex);
        m_thread.request_stop();
        m_changed.notify_all();
    }

private:
    std::mutex& m_mutex;
    std::condition_variable& m_changed;
    std::jthread m_thread;
};

} // namespace stillframe::base
