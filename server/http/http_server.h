// Accepts connections. Each has a thread, so that a slow request delays no other.
#pragma once

#include "server/http/connection.h"

#include <deque>
#include <future>
#include <thread>

namespace stillframe::server::http {

class HttpServer {
public:
    // Throws if the address, the token or the certificate cannot be had.
    HttpServer(routing::Site& site, const Access& access, PrivateFolder& folder);
    HttpServer(const HttpServer&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;
    // Requests that are still waiting are answered with an error.
    ~HttpServer();

    std::uint16_t port() const;

private:
    void acceptAll(const std::stop_token& stop);
    void seat(os::Descriptor socket, const std::stop_token& stop);
    void refuse(os::Descriptor socket);

    routing::Site& m_site;
    Gate m_gate;
    os::Descriptor m_listener;
    Seats m_seats;
    // These two are used only by `m_thread`, for as long as that runs.
    std::list<std::future<void>> m_served; // each waits for its thread when destroyed
    std::deque<os::Descriptor> m_refused;
    std::jthread m_thread;
};

} // namespace stillframe::server::http
