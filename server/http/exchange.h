// One request, from its URL to the last byte of its answer. Only on its connection's thread.
#pragma once

#include "server/routing/router.h"

namespace stillframe::server::http {

struct Incoming {
    std::string method;
    std::string url;
    std::string host;      // each header is empty if it was not sent
    std::string fetchSite; // Sec-Fetch-Site
    std::string body;
};

// The connection, without the HTTP library. A write to a client that has left throws.
class Wire {
public:
    virtual ~Wire() = default;

    virtual int socket() = 0;
    // Without a length, the body ends when the connection closes.
    virtual void writeHeader(int status, const std::string& contentType,
                             std::optional<std::uint64_t> length) = 0;
    virtual void write(std::string_view bytes) = 0;
};

void answer(routing::Site& site, const Incoming& request, Wire& wire, const std::stop_token& stop);

void answerWithError(Wire& wire, int status, std::string_view message);

} // namespace stillframe::server::http
