// One connection, from its first byte to its last. It has a thread of its own.
#pragma once

#include "server/http/connection_limit.h"
#include "server/http/exchange.h"
#include "server/http/gate.h"

namespace stillframe::server::http {

// Returns when the client has left, has been idle too long, or has been refused.
void serveConnection(ConnectionLimit::Slot& slot, bool fromOwner, const Gate& gate,
                     routing::Site& site, const std::stop_token& stop);

// Says, without waiting, that the server is full.
void turnAway(Transport& transport, const Gate& gate);

} // namespace stillframe::server::http
