// While it lives, and for no longer than it is given, the server does not take the player to hang.
// For one call of the driver's that is known to be slow.
#pragma once

#include <chrono>
#include <thread>

namespace stillframe::player {

class LongWork {
public:
    explicit LongWork(std::chrono::seconds allowance);

private:
    std::jthread m_heart;
};

} // namespace stillframe::player
