// Tells which Linux process a Windows process is. Any thread.
#pragma once

#include <optional>
#include <sys/types.h>

namespace stillframe::inject {

// The process at the other end of a loopback socket, other than Wine's server, which holds them
// all.
std::optional<pid_t> peerOf(int socket);

} // namespace stillframe::inject
