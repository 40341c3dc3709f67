// The port that Windows processes connect to, since Wine has no Unix sockets. Any local user can
// reach it, so a link counts only once it has sent the secret. Used by one thread.
#pragma once

#include "base/os/socket.h"

#include <chrono>
#include <string>
#include <vector>

namespace stillframe::inject {

class Loopback {
public:
    Loopback();

    // What a Windows process needs in protocol::bridgeVariable.
    const std::string& address() const { return m_address; }
    // The next link that has sent the secret; an invalid one if none does in that time.
    os::Socket accept(std::chrono::milliseconds limit);

private:
    struct PendingLink {
        os::Socket socket;
        std::string received;
    };

    os::Socket m_listener;
    std::string m_secret;
    std::string m_address;
    std::vector<PendingLink> m_pending;
};

// Copies bytes both ways until either socket ends.
void relay(int first, int second);

} // namespace stillframe::inject
