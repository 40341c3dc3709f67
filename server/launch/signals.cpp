#include "server/launch/signals.h"

namespace stillframe::server::launch {

// With SIGCHLD ignored, the kernel would throw away the program's exit status.
Signals::Signals() : m_inheritedChildAction(std::signal(SIGCHLD, SIG_DFL)) {
    sigemptyset(&m_stopSignals);
    sigaddset(&m_stopSignals, SIGINT);
    sigaddset(&m_stopSignals, SIGTERM);
    struct sigaction hangUp {};
    ::sigaction(SIGHUP, nullptr, &hangUp);
    if (hangUp.sa_handler != SIG_IGN) // as under nohup
        sigaddset(&m_stopSignals, SIGHUP);

    // Blocked, SIGPIPE and SIGXFSZ become errors of the write that raised them.
    sigset_t blocked = m_stopSignals;
    for (const int number : {SIGCHLD, SIGPIPE, SIGXFSZ})
        sigaddset(&blocked, number);
    ::pthread_sigmask(SIG_BLOCK, &blocked, &m_inheritedMask);
}

std::optional<StopSignal> Signals::waitForStop(std::chrono::milliseconds limit) {
    if (const auto stop = m_stop.lock(); stop.value)
        return stop.value;
    waitForNewStop(limit);
    return m_stop.lock().value;
}

std::optional<StopSignal> Signals::waitForNewStop(std::chrono::milliseconds limit) {
    const timespec wait{limit.count() / 1000, limit.count() % 1000 * 1'000'000};
    siginfo_t info{};
    if (::sigtimedwait(&m_stopSignals, &info, &wait) <= 0)
        return std::nullopt;
    const StopSignal came{info.si_signo, info.si_code == SI_KERNEL};
    if (const auto stop = m_stop.lock(); !stop.value)
        stop.value = came;
    return came;
}

void Signals::restoreInherited() const {
    std::signal(SIGCHLD, m_inheritedChildAction);
    ::sigprocmask(SIG_SETMASK, &m_inheritedMask, nullptr);
}

} // namespace stillframe::server::launch
