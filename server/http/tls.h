// The server's side of TLS: its certificate and its key. Made once, then read by any thread.
#pragma once

#include "server/http/access.h"

#include <memory>

namespace boost::asio::ssl {
class context;
}

namespace stillframe::server::http {

class Tls {
public:
    // Throws if the certificate or its key cannot be used.
    explicit Tls(const Access& access);

    boost::asio::ssl::context& context() const { return *m_context; }
    std::string fingerprint() const; // the certificate's SHA-256, as AB:CD:…
    std::string pinnedKey() const;   // for curl's --pinnedpubkey
    bool names(const std::string& host) const;

private:
    std::shared_ptr<boost::asio::ssl::context> m_context;
};

} // namespace stillframe::server::http
