// The server's listening socket. It must outlive the connections that it gives. Any thread.
#pragma once

#include "server/http/transport.h"

namespace stillframe::server::http {

class Listener {
public:
    // Throws if the address or the port cannot be had.
    explicit Listener(const Access& access);
    ~Listener();

    std::uint16_t port() const { return m_port; }
    // Null if nobody came in that time, or after `close`. Throws when out of descriptors.
    std::unique_ptr<Transport> accept(Seconds limit);
    void close();

private:
    struct Sockets;

    std::unique_ptr<Sockets> m_sockets;
    Seconds m_longestIdle;
    std::uint16_t m_port = 0;
};

} // namespace stillframe::server::http
