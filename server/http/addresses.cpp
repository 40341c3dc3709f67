#include "server/http/addresses.h"

#include "base/os/machine.h"

#include <algorithm>
#include <arpa/inet.h>
#include <fmt/core.h>

namespace stillframe::server::http {

HostAndPort splitAuthority(std::string_view text) {
    if (const std::size_t close = text.find(']'); text.starts_with('[') && close != text.npos) {
        if (close + 1 == text.size())
            return {std::string(text.substr(1, close - 1))};
        if (text[close + 1] == ':')
            return {std::string(text.substr(1, close - 1)), std::string(text.substr(close + 2))};
    }
    if (std::ranges::count(text, ':') != 1)
        return {std::string(text)};
    const std::size_t colon = text.find(':');
    return {std::string(text.substr(0, colon)), std::string(text.substr(colon + 1))};
}

bool isIpAddress(const std::string& host) {
    in6_addr parsed{};
    return ::inet_pton(AF_INET, host.c_str(), &parsed) == 1 ||
           ::inet_pton(AF_INET6, host.c_str(), &parsed) == 1;
}

std::string publicUrl(const Access& access, std::uint16_t port) {
    std::string host = access.address;
    if (host == "0.0.0.0" || host == "::")
        host = os::machineName();
    else if (host.find(':') != std::string::npos)
        host = '[' + host + ']';
    return fmt::format("{}://{}:{}", access.encrypted() ? "https" : "http", host, port);
}

} // namespace stillframe::server::http
