// HTTP on 127.0.0.1. Each connection has a thread, so that a slow request delays no other.
#pragma once

#include <cstdint>
#include <memory>

namespace stillframe::server::routing {
struct Site;
}

namespace stillframe::server::http {

class HttpServer {
public:
    // Port 0 picks a free one. Throws if the port cannot be had.
    HttpServer(routing::Site& site, std::uint16_t port);
    // Requests that are still waiting are answered with an error.
    ~HttpServer();

    std::uint16_t port() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace stillframe::server::http
