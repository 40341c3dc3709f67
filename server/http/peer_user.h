// Asks the kernel who is at the other end of a TCP connection over 127.0.0.1. Any thread.
#pragma once

#include <optional>
#include <sys/types.h>

namespace stillframe::server::http {

// Empty if that end has been closed, or is not on this machine.
std::optional<uid_t> userAtOtherEnd(int socket);

} // namespace stillframe::server::http
