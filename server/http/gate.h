// Decides who is served (docs/security.md). Made once, then read by any thread.
#pragma once

#include "server/http/incoming.h"
#include "server/http/tls.h"
#include "server/http/token.h"

#include <optional>

namespace stillframe::server::http {

class Gate {
public:
    Gate(Access access, PrivateFolder& folder);

    const Access& access() const { return m_access; }
    const std::optional<Tls>& tls() const { return m_tls; }
    // Tells the user what a client on another machine will need.
    void announce(std::uint16_t port) const;

    // Whether a connection needs no token, being the owner's own.
    bool isOwner(int socket) const;
    // Throws unless the request may go on. Its body has not been read.
    void admit(const Incoming& request, bool fromOwner) const;
    std::string withoutSecrets(const std::string& text) const;

private:
    bool isOwnName(const std::string& host) const;
    void checkSender(const Incoming& request) const;
    void checkToken(std::string_view authorization) const;

    Access m_access;
    std::optional<Token> m_token;
    std::optional<Tls> m_tls;
};

} // namespace stillframe::server::http
