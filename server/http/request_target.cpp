#include "server/http/request_target.h"

#include "server/http/addresses.h"
#include "server/support/error.h"
#include "server/support/words.h"

#include <algorithm>

namespace stillframe::server::http {
namespace {

// A user's name before the host would let a guard and a reader see different hosts.
void checkAuthority(const std::string& text) {
    const auto [host, port] = splitAuthority(text);
    if (host.empty() || host.find_first_of("@/\\?#[] \t") != host.npos ||
        port.value_or("").find_first_not_of("0123456789") != host.npos)
        throw Error(Fault::BadValue, "'{}' does not name a host. Write HOST or HOST:PORT.", text);
}

} // namespace

void readTarget(Incoming& request, bool encrypted) {
    if (!request.host.empty())
        checkAuthority(request.host);
    // These two have forms of their own, and are refused by name.
    if (request.url.starts_with('/') || request.method == "OPTIONS" || request.method == "CONNECT")
        return;
    const std::string scheme = encrypted ? "https://" : "http://";
    if (!sameName(std::string_view(request.url).substr(0, scheme.size()), scheme))
        throw Error(Fault::BadValue, "'{}' is no address on this server. Start it with / or {}.",
                    request.url, scheme);
    const std::size_t route =
        std::min(request.url.find_first_of("/?", scheme.size()), request.url.size());
    request.targetHost = request.url.substr(scheme.size(), route - scheme.size());
    checkAuthority(request.targetHost);
    request.url.erase(0, route);
    if (!request.url.starts_with('/'))
        request.url.insert(0, "/");
}

} // namespace stillframe::server::http
