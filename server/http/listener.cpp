#include "server/http/listener.h"

#include "server/support/error.h"

#include <algorithm>
#include <arpa/inet.h>
#include <array>
#include <climits>
#include <memory>
#include <netdb.h>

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

std::string machineName() {
    std::array<char, HOST_NAME_MAX + 1> name{};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

os::Descriptor listenOn(const Access& access) {
    const std::string host = access.remote() ? access.address : "127.0.0.1";
    const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* first = nullptr;
    if (const int error =
            ::getaddrinfo(host.c_str(), std::to_string(access.port).c_str(), &wanted, &first))
        throw Error(Fault::BadValue,
                    "cannot listen on '{}': {}. Give --listen an address of this machine, or "
                    "0.0.0.0 for all of them.",
                    host, ::gai_strerror(error));
    const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> found(first, ::freeaddrinfo);
    int error = 0;
    for (const addrinfo* one = first; one != nullptr && error != EADDRINUSE; one = one->ai_next) {
        os::Descriptor socket(
            ::socket(one->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
        const int on = 1;
        if (socket.valid() &&
            ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
            ::bind(socket.get(), one->ai_addr, one->ai_addrlen) == 0 &&
            ::listen(socket.get(), SOMAXCONN) == 0)
            return socket;
        error = errno;
    }
    if (error == EADDRNOTAVAIL || error == EAFNOSUPPORT)
        throw Error(Fault::Failed,
                    "cannot listen on {}: it is not an address of this machine. Give one that is, "
                    "or 0.0.0.0 for all of them.",
                    host);
    throw Error(Fault::Failed,
                "cannot listen on port {}: {}. Choose another with --port; 0 picks a free one.",
                access.port, describeErrno(error));
}

std::uint16_t portOf(int socket) {
    sockaddr_in6 address{}; // both families have the port in the same place
    socklen_t size = sizeof address;
    ::getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin6_port);
}

std::string publicUrl(const Access& access, std::uint16_t port) {
    std::string host = access.address;
    if (host == "0.0.0.0" || host == "::")
        host = machineName();
    else if (host.find(':') != std::string::npos)
        host = '[' + host + ']';
    return fmt::format("{}://{}:{}", access.encrypted() ? "https" : "http", host, port);
}

} // namespace stillframe::server::http
