// Accepts connections. Each has a thread, so that a slow request delays no other.
#pragma once

#include "server/http/connection.h"
#include "server/http/listener.h"

#include <deque>
#include <future>
#include <thread>

namespace stillframe::server::http {

class HttpServer {
public:
    // Throws if the address, the token or the certificate cannot be had.
    HttpServer(routing::Site& site, const Access& access, PrivateFolder& folder);
    // Requests that are still waiting are answered with an error.
    ~HttpServer();

    std::uint16_t port() const { return m_listener.port(); }

private:
    void acceptAll(const std::stop_token& stop);
    void serve(std::unique_ptr<Transport> transport, const std::stop_token& stop);
    void refuse(std::unique_ptr<Transport> transport);

    routing::Site& m_site;
    Gate m_gate;
    Listener m_listener;
    ConnectionLimit m_limit;
    // These two are used only by `m_thread`, for as long as that runs.
    std::list<std::future<void>> m_served; // each waits for its thread when destroyed
    std::deque<std::unique_ptr<Transport>> m_refused;
    std::jthread m_thread;
};

} // namespace stillframe::server::http
