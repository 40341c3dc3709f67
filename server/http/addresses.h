// The text forms of addresses, and of a request's target (RFC 9112, section 3.2). Any thread.
#pragma once

#include "server/http/access.h"
#include "server/http/incoming.h"

#include <optional>

namespace stillframe::server::http {

struct HostAndPort {
    std::string host; // an IPv6 address has no brackets
    std::optional<std::string> port;
};

// Reads HOST, HOST:PORT, an IPv6 address, or one in brackets with or without a port.
HostAndPort splitAuthority(std::string_view text);
bool isIpAddress(const std::string& host);

// What to type on another machine.
std::string publicUrl(const Access& access, std::uint16_t port);

// Of an absolute target, leaves the route in `url` and the rest in `targetHost`. Throws if the
// target or the Host header is malformed, or if the scheme is not the connection's.
void readTarget(Incoming& request, bool encrypted);

} // namespace stillframe::server::http
