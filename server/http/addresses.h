// The text forms of addresses. Any thread.
#pragma once

#include "server/http/access.h"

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

} // namespace stillframe::server::http
