#include "wrappers/inject/wine/loopback.h"

#include "wrappers/inject/wine/link.h"

#include <array>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <system_error>
#include <thread>

namespace stillframe::d3d {
namespace {

constexpr std::size_t mostStrangers = 64;

[[noreturn]] void fail(const char* what) {
    throw std::system_error(errno, std::generic_category(), what);
}

// In a time that says nothing of where they differ.
bool sameSecret(const std::string& said, const std::string& secret) {
    int difference = 0;
    for (std::size_t at = 0; at < secretLength; ++at)
        difference |= said[at] ^ secret[at];
    return difference == 0;
}

void pump(int from, int to) {
    std::vector<char> buffer(1 << 18);
    for (ssize_t size = 0; (size = ::recv(from, buffer.data(), buffer.size(), 0)) > 0;) {
        for (ssize_t done = 0, sent = 0; done < size && sent >= 0; done += sent)
            sent = ::send(to, &buffer[done], size - done, MSG_NOSIGNAL);
    }
    ::shutdown(to, SHUT_RDWR);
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

os::Descriptor Loopback::accept(std::chrono::milliseconds limit) {
    std::vector<pollfd> watched{{m_listener.get(), POLLIN}};
    for (const Stranger& stranger : m_strangers)
        watched.push_back({stranger.socket.get(), POLLIN});
    ::poll(watched.data(), watched.size(), int(limit.count()));

    os::Descriptor known;
    for (std::size_t at = 1; at < watched.size() && !known.valid(); ++at) {
        if (watched[at].revents == 0)
            continue;
        auto& [socket, said] = m_strangers[at - 1];
        std::array<char, secretLength> piece{};
        const ssize_t size =
            ::recv(socket.get(), piece.data(), secretLength - said.size(), MSG_DONTWAIT);
        said.append(piece.data(), std::max<ssize_t>(size, 0));
        if (said.size() == secretLength && sameSecret(said, m_secret))
            std::swap(known, socket);
        else if (size <= 0 || said.size() == secretLength)
            socket = {};
    }
    std::erase_if(m_strangers, [](const Stranger& one) { return !one.socket.valid(); });
    if (const int socket = ::accept4(m_listener.get(), {}, {}, SOCK_CLOEXEC); socket >= 0) {
        const int on = 1;
        ::setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        if (m_strangers.size() == mostStrangers)
            m_strangers.erase(m_strangers.begin());
        m_strangers.push_back({os::Descriptor(socket)});
    }
    return known;
}

void relay(int first, int second) {
    const std::jthread back(pump, second, first);
    pump(first, second);
}

} // namespace stillframe::d3d
