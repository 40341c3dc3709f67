// Asks the kernel about the other end of a TCP connection. Any thread.
#pragma once

#include <optional>
#include <sys/types.h>

namespace stillframe::server::http {

// Empty if that end has been closed, or is not reached over 127.0.0.1.
std::optional<uid_t> userAtOtherEnd(int socket);
// Even if what it sent before is still unread, which Asio cannot tell.
bool otherEndHasClosed(int socket);

} // namespace stillframe::server::http
