// Who is at the other end of a Unix socket. Any thread.
#pragma once

#include <sys/socket.h>
#include <unistd.h>

namespace stillframe::os {

inline bool peerIsSameUser(int socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == ::geteuid();
}

} // namespace stillframe::os
