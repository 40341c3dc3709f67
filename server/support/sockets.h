// Bounded waits on stream sockets. Any thread.
#pragma once

#include "server/support/caller.h"

#include <poll.h>
#include <sys/socket.h>

namespace stillframe::server {

// Also true when the peer has gone.
inline bool readable(int socket, std::chrono::milliseconds limit) {
    pollfd watch{socket, POLLIN};
    return ::poll(&watch, 1, static_cast<int>(limit.count())) > 0;
}

// Makes a send, or a receive in mid-message, fail if the peer stands still for that long.
inline void limitBlocking(int socket, Seconds limit) {
    const auto microseconds = std::chrono::ceil<std::chrono::microseconds>(limit).count();
    const timeval time{microseconds / 1'000'000, microseconds % 1'000'000};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
        ::setsockopt(socket, SOL_SOCKET, option, &time, sizeof time);
}

} // namespace stillframe::server
