#include "server/http/transport.h"

#include <algorithm>
#include <array>
#include <climits>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace stillframe::server::http {
namespace {

constexpr std::size_t largestPiece = 256 << 10;
constexpr Seconds timeToReadRefusal{2};

} // namespace

bool Transport::await(short events, Clock::time_point deadline) const {
    for (pollfd watch{m_socket, events}; Clock::now() < deadline;) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
        if (::poll(&watch, 1, int(std::clamp<std::int64_t>(left.count(), 0, INT_MAX))) > 0)
            return true;
    }
    return false;
}

std::size_t Transport::persist(short events, Clock::time_point deadline, const auto& attempt) {
    do {
        if (m_tls)
            ERR_clear_error();
        const ssize_t moved = attempt();
        if (moved > 0)
            return moved;
        if (m_tls) {
            const int want = SSL_get_error(m_tls.get(), static_cast<int>(moved));
            if (want != SSL_ERROR_WANT_READ && want != SSL_ERROR_WANT_WRITE)
                throw ConnectionLost();
            events = want == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
        } else if (moved == 0 || (errno != EAGAIN && errno != EINTR)) {
            throw ConnectionLost();
        }
    } while (await(events, deadline));
    return 0;
}

bool Transport::awaitInput(Clock::time_point deadline) const {
    return (m_tls && SSL_has_pending(m_tls.get()) != 0) || await(POLLIN, deadline);
}

bool Transport::greetsWithTls() const {
    char first = 0;
    return ::recv(m_socket, &first, 1, MSG_PEEK) == 1 && first == SSL3_RT_HANDSHAKE;
}

void Transport::startTls(const Tls& tls, Clock::time_point deadline) {
    m_tls.reset(SSL_new(tls.context()), SSL_free);
    if (!m_tls || SSL_set_fd(m_tls.get(), m_socket) != 1 ||
        persist(POLLIN, deadline, [&] { return SSL_accept(m_tls.get()); }) == 0)
        throw ConnectionLost();
}

std::size_t Transport::read(std::span<char> into, Clock::time_point deadline) {
    return persist(POLLIN, deadline, [&]() -> ssize_t {
        return m_tls ? SSL_read(m_tls.get(), into.data(), static_cast<int>(into.size()))
                     : ::recv(m_socket, into.data(), into.size(), 0);
    });
}

void Transport::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const std::size_t sent = persist(POLLOUT, after(m_patience), [&]() -> ssize_t {
            return m_tls ? SSL_write(m_tls.get(), bytes.data(),
                                     static_cast<int>(std::min(bytes.size(), largestPiece)))
                         : ::send(m_socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        });
        if (sent == 0)
            throw ConnectionLost();
        bytes.remove_prefix(sent);
    }
}

void Transport::sendFile(int file, std::uint64_t offset, std::uint64_t size) {
    std::string piece(std::min<std::uint64_t>(size, largestPiece), '\0');
    while (size > 0) {
        const ssize_t got = ::pread(file, piece.data(), std::min<std::uint64_t>(size, piece.size()),
                                    static_cast<off_t>(offset));
        if (got <= 0)
            throw ConnectionLost(); // the header has promised more, so only hanging up is honest
        write({piece.data(), static_cast<std::size_t>(got)});
        offset += got;
        size -= got;
    }
}

bool Transport::clientLeft() const {
    pollfd watch{m_socket, POLLRDHUP};
    return ::poll(&watch, 1, 0) > 0;
}

void Transport::finish(bool inputRemains) {
    if (m_tls && SSL_is_init_finished(m_tls.get()) != 0)
        SSL_shutdown(m_tls.get());
    ::shutdown(m_socket, SHUT_WR);
    const Clock::time_point deadline = after(timeToReadRefusal);
    std::array<char, 16 << 10> unwanted{};
    while (inputRemains && await(POLLIN, deadline) &&
           ::recv(m_socket, unwanted.data(), unwanted.size(), 0) > 0) {
    }
}

} // namespace stillframe::server::http
