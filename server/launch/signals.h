// Blocks the signals that the server handles, and remembers what it inherited so that children get
// exactly that. Made before any other thread; any thread may then wait for stop signals.
#pragma once

#include "server/support/guarded.h"

#include <chrono>
#include <csignal>
#include <optional>

namespace stillframe::server::launch {

struct StopSignal {
    int number = 0;
    bool fromTerminal = false; // then the program has had it too
};

class Signals {
public:
    Signals();

    // Once one has come, each later call gives it again at once.
    std::optional<StopSignal> waitForStop(std::chrono::milliseconds limit);

    // One that has not been given before.
    std::optional<StopSignal> waitForNewStop(std::chrono::milliseconds limit);
    // Safe between fork and exec.
    void restoreInherited() const;

private:
    sigset_t m_stopSignals{};
    sigset_t m_inheritedMask{};
    sighandler_t m_inheritedChildAction;
    Guarded<std::optional<StopSignal>> m_stop;
};

} // namespace stillframe::server::launch
