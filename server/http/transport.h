// The bytes of one connection, with or without TLS. No call waits without a limit. Only on the
// connection's thread.
#pragma once

#include "server/http/tls.h"
#include "server/support/caller.h"

#include <span>

struct ssl_st;

namespace stillframe::server::http {

// The client has left or stood still for too long, so there is nobody to tell.
class ConnectionLost : public std::runtime_error {
public:
    ConnectionLost() : std::runtime_error("the client closed its end of the connection.") {}
};

class Transport {
public:
    // The socket must not block. A write fails once the client has taken nothing for `patience`.
    Transport(int socket, Seconds patience) : m_socket(socket), m_patience(patience) {}

    bool awaitInput(Clock::time_point deadline) const;
    bool greetsWithTls() const; // by the first byte, which must have come
    void startTls(const Tls& tls, Clock::time_point deadline);

    // 0 if nothing came in time.
    std::size_t read(std::span<char> into, Clock::time_point deadline);
    void write(std::string_view bytes);
    void sendFile(int file, std::uint64_t offset, std::uint64_t size);
    bool clientLeft() const;
    // Closing with input unread would reset the connection, and with it the last answer.
    void finish(bool inputRemains);

private:
    bool await(short events, Clock::time_point deadline) const;
    // Repeats a call of the socket or of TLS until it moves something. 0 if that takes too long.
    std::size_t persist(short events, Clock::time_point deadline, const auto& attempt);

    int m_socket;
    Seconds m_patience;
    std::shared_ptr<ssl_st> m_tls;
};

inline Clock::time_point after(Seconds time) {
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(time);
}

} // namespace stillframe::server::http
