// While it lives, and for no longer than it is given, the server does not take the player to hang.
// For one call of the driver's that is known to be slow.
#pragma once

#include "base/waiting_thread.h"

#include <chrono>
#include <optional>

namespace stillframe::player {

class LongWork {
public:
    explicit LongWork(std::chrono::seconds allowance);

private:
    std::mutex m_mutex;
    std::condition_variable m_over;
    std::optional<base::WaitingThread> m_heart;
};

} // namespace stillframe::player
