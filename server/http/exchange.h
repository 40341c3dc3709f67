// One request, from its URL to the last byte of its answer. Only on its connection's thread.
#pragma once

#include "server/http/file_part.h"
#include "server/http/transport.h"

#include <stop_token>

namespace stillframe::server::routing {
struct Site;
}

namespace stillframe::server::http {

// The connection, without the HTTP library. A write to a client that has left throws.
class Wire {
public:
    virtual ~Wire() = default;

    virtual Transport& transport() = 0;
    virtual bool wantsBody() const = 0; // false in answer to HEAD
    // Without a length, the body ends when the connection closes.
    virtual std::string header(int status, const std::string& contentType,
                               std::optional<std::uint64_t> length, const Headers& more) = 0;
    virtual void log(const std::string& line) = 0;
};

void answer(routing::Site& site, const Incoming& request, Wire& wire, const std::stop_token& stop);

void answerWithError(Wire& wire, int status, std::string_view message, const Headers& more = {});

} // namespace stillframe::server::http
