#include "server/http/http_server.h"

namespace stillframe::server::http {

HttpServer::HttpServer(routing::Site& site, const Access& access, PrivateFolder& folder)
    : m_site(site), m_gate(access, folder), m_listener(access) {
    m_gate.announce(port());
    m_thread = std::jthread([this](const std::stop_token& stop) { acceptAll(stop); });
}

HttpServer::~HttpServer() {
    constexpr Seconds timeToFinish{2};
    m_thread.request_stop();
    m_listener.close();
    m_thread.join();
    // Idle connections end at once; answers that are being written get a moment.
    m_limit.forEach(&Transport::stopReading);
    const Clock::time_point deadline = after(timeToFinish);
    for (const std::future<void>& served : m_served)
        served.wait_until(deadline);
    m_limit.forEach(&Transport::hangUp);
}

void HttpServer::acceptAll(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        m_served.remove_if([](const std::future<void>& served) {
            return served.wait_for(Seconds(0)) == std::future_status::ready;
        });
        try {
            if (std::unique_ptr<Transport> transport = m_listener.accept(Seconds(1)))
                serve(std::move(transport), stop);
            else
                m_refused.clear();
        } catch (const std::exception&) {
            // Out of descriptors, threads or memory, until other connections close.
            std::this_thread::sleep_for(waitSlice);
        }
    }
}

void HttpServer::serve(std::unique_ptr<Transport> transport, const std::stop_token& stop) {
    const bool fromOwner = m_gate.isOwner(transport->socket());
    std::unique_ptr<ConnectionLimit::Slot> taken = m_limit.take(transport, fromOwner);
    if (!taken)
        return refuse(std::move(transport));
    // The slot, and with it the socket, goes when the thread ends.
    m_served.push_back(std::async(
        std::launch::async,
        [this, fromOwner, stop](std::unique_ptr<ConnectionLimit::Slot> own) {
            serveConnection(*own, fromOwner, m_gate, m_site, stop);
        },
        std::move(taken)));
}

// The socket stays open a while, as closing it on an unread request would lose the answer.
void HttpServer::refuse(std::unique_ptr<Transport> transport) {
    constexpr std::size_t mostKeptOpen = 64;
    turnAway(*transport, m_gate);
    m_refused.push_back(std::move(transport));
    if (m_refused.size() > mostKeptOpen)
        m_refused.pop_front();
}

} // namespace stillframe::server::http
