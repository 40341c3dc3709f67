#include "server/http/http_server.h"

#include "server/http/listener.h"
#include "server/support/sockets.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

namespace stillframe::server::http {
namespace {

constexpr Seconds timeToFinish{2};

void tune(int socket) {
    const auto set = [&](int level, int option, int value) {
        ::setsockopt(socket, level, option, &value, sizeof value);
    };
    set(IPPROTO_TCP, TCP_NODELAY, 1);
    // A machine that drops off the network never says that it has left.
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, 60);
    set(IPPROTO_TCP, TCP_KEEPINTVL, 10);
}

} // namespace

HttpServer::HttpServer(routing::Site& site, const Access& access, PrivateFolder& folder)
    : m_site(site), m_gate(access, folder), m_listener(listenOn(access)) {
    m_gate.announce(port());
    m_thread = std::jthread([this](const std::stop_token& stop) { acceptAll(stop); });
}

HttpServer::~HttpServer() {
    m_thread.request_stop();
    ::shutdown(m_listener.get(), SHUT_RDWR);
    m_thread.join();
    // Idle connections end at once; answers that are being written get a moment.
    m_seats.shutDownAll(SHUT_RD);
    const Clock::time_point deadline = after(timeToFinish);
    for (const std::future<void>& served : m_served)
        served.wait_until(deadline);
    m_seats.shutDownAll(SHUT_RDWR);
}

std::uint16_t HttpServer::port() const {
    return portOf(m_listener.get());
}

void HttpServer::acceptAll(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        m_served.remove_if([](const std::future<void>& served) {
            return served.wait_for(Seconds(0)) == std::future_status::ready;
        });
        if (!readable(m_listener.get(), std::chrono::seconds(1))) {
            m_refused.clear();
            continue;
        }
        const int socket = ::accept4(m_listener.get(), {}, {}, SOCK_CLOEXEC | SOCK_NONBLOCK);
        try {
            if (socket >= 0)
                seat(os::Descriptor(socket), stop);
            else if (errno == EMFILE || errno == ENFILE)
                std::this_thread::sleep_for(waitSlice);
        } catch (const std::exception&) {
            // Out of threads or memory, until other connections close.
            std::this_thread::sleep_for(waitSlice);
        }
    }
}

void HttpServer::seat(os::Descriptor socket, const std::stop_token& stop) {
    tune(socket.get());
    const bool fromOwner = m_gate.isOwner(socket.get());
    std::unique_ptr<Seats::Seat> taken = m_seats.take(socket, fromOwner);
    if (!taken)
        return refuse(std::move(socket));
    // The seat, and with it the socket, goes when the thread ends.
    m_served.push_back(std::async(
        std::launch::async,
        [this, fromOwner, stop](std::unique_ptr<Seats::Seat> own) {
            serveConnection(*own, fromOwner, m_gate, m_site, stop);
        },
        std::move(taken)));
}

// The socket stays open a while, as closing it on an unread request would lose the answer.
void HttpServer::refuse(os::Descriptor socket) {
    constexpr std::size_t mostKeptOpen = 64;
    turnAway(socket.get(), m_gate);
    ::shutdown(socket.get(), SHUT_WR);
    m_refused.push_back(std::move(socket));
    if (m_refused.size() > mostKeptOpen)
        m_refused.pop_front();
}

} // namespace stillframe::server::http
