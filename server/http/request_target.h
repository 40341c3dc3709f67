// The forms in which a request names its host and its route (RFC 9112, section 3.2). Any thread.
#pragma once

#include "server/http/incoming.h"

namespace stillframe::server::http {

// Of an absolute target, leaves the route in `url` and the rest in `targetHost`. Throws if the
// target or the Host header is malformed, or if the scheme is not the connection's.
void readTarget(Incoming& request, bool encrypted);

} // namespace stillframe::server::http
