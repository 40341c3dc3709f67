// The port that Windows processes connect to, since Wine has no Unix sockets. Any local user can
// reach it, so a link counts only once it has sent the secret. Used by one thread.
#pragma once

#include "base/os/descriptor.h"

#include <chrono>
#include <string>
#include <vector>

namespace stillframe::d3d {

class Loopback {
public:
    Loopback();

    // What a Windows process needs in bridgeVariable.
    const std::string& address() const { return m_address; }
    // The next link that has sent the secret; an invalid one if none does in that time.
    os::Descriptor accept(std::chrono::milliseconds limit);

private:
    struct Stranger {
        os::Descriptor socket;
        std::string said;
    };

    os::Descriptor m_listener;
    std::string m_secret;
    std::string m_address;
    std::vector<Stranger> m_strangers;
};

// Copies bytes both ways until either socket ends.
void relay(int first, int second);

} // namespace stillframe::d3d
