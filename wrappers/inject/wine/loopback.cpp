#include "wrappers/inject/wine/loopback.h"

#include "protocol/link/bridge.h"

#include <array>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <system_error>
#include <thread>

namespace stillframe::inject {
namespace {

using protocol::secretLength;

constexpr std::size_t maxPendingLinks = 64;

[[noreturn]] void fail(const char* what) {
    throw std::system_error(errno, std::generic_category(), what);
}

// In a time that says nothing of where they differ.
bool sameSecret(const std::string& received, const std::string& secret) {
    int difference = 0;
    for (std::size_t at = 0; at < secretLength; ++at)
        difference |= received[at] ^ secret[at];
    return difference == 0;
}

void pump(int from, int to) {
    base::Bytes buffer(1 << 18);
    for (ssize_t size = 0; (size = ::recv(from, buffer.data(), buffer.size(), 0)) > 0;)
        os::sendAll(to, std::span(buffer).first(size));
    os::shutDown(to);
}

} // namespace

Loopback::Loopback()
    : m_listener(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
    sockaddr_in name{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    auto* plain = reinterpret_cast<sockaddr*>(&name);
    socklen_t size = sizeof name;
    if (::bind(m_listener.get(), plain, size) != 0 || ::listen(m_listener.get(), SOMAXCONN) != 0 ||
        ::getsockname(m_listener.get(), plain, &size) != 0)
        fail("cannot listen on 127.0.0.1, which the link to Wine needs");
    std::array<unsigned char, secretLength> random{};
    if (::getrandom(random.data(), random.size(), 0) != secretLength)
        fail("cannot make a secret for the link to Wine");
    for (const unsigned char byte : random)
        m_secret += char('a' + byte % 16);
    m_address = std::to_string(ntohs(name.sin_port)) + ':' + m_secret;
}

os::Socket Loopback::accept(std::chrono::milliseconds limit) {
    std::vector<int> watched{m_listener.get()};
    for (const PendingLink& link : m_pending)
        watched.push_back(link.socket.get());
    const std::vector<bool> ready = os::awaitAnyInput(watched, limit);

    os::Socket known;
    for (std::size_t at = 1; at < watched.size() && !known.valid(); ++at) {
        if (!ready[at])
            continue;
        auto& [socket, received] = m_pending[at - 1];
        std::array<char, secretLength> piece{};
        const ssize_t size =
            ::recv(socket.get(), piece.data(), secretLength - received.size(), MSG_DONTWAIT);
        received.append(piece.data(), std::max<ssize_t>(size, 0));
        if (received.size() == secretLength && sameSecret(received, m_secret))
            std::swap(known, socket);
        else if (size <= 0 || received.size() == secretLength)
            socket = {};
    }
    std::erase_if(m_pending, [](const PendingLink& one) { return !one.socket.valid(); });
    if (os::Socket socket = os::acceptWaiting(m_listener.get()); socket.valid()) {
        const int on = 1;
        ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        if (m_pending.size() == maxPendingLinks)
            m_pending.erase(m_pending.begin());
        m_pending.push_back({std::move(socket)});
    }
    return known;
}

void relay(int first, int second) {
    const std::jthread back(pump, second, first);
    pump(first, second);
}

} // namespace stillframe::inject
