// The bytes of one connection, with or without TLS. No call waits without a limit. Only on the
// connection's thread, but for `stopReading` and `hangUp`.
#pragma once

#include "server/http/tls.h"
#include "server/support/caller.h"

#include <span>

namespace stillframe::server::http {

// The client has left or stood still for too long, so there is nobody to tell.
class ConnectionLost : public std::runtime_error {
public:
    ConnectionLost() : std::runtime_error("the client closed its end of the connection.") {}
};

class Transport {
public:
    virtual ~Transport() = default;

    virtual int socket() = 0;
    // `greeting` is what has been read so far.
    virtual void startTls(const Tls& tls, std::string_view greeting,
                          Clock::time_point deadline) = 0;
    // 0 if nothing came in time. An answer can then still be written.
    virtual std::size_t read(std::span<char> into, Clock::time_point deadline) = 0;
    // Fails once the client has taken nothing for the server's longest idle time.
    virtual void write(std::string_view bytes) = 0;
    // Closing with input unread would reset the connection, and with it the last answer.
    virtual void finish(bool inputRemains) = 0;

    virtual void stopReading() = 0;
    virtual void hangUp() = 0;
};

inline Clock::time_point after(Seconds time) {
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(time);
}

} // namespace stillframe::server::http
