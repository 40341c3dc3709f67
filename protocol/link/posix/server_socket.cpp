#include "protocol/link/server_socket.h"

#include "base/os/environment.h"
#include "protocol/link/target_messages.h"

#include <fcntl.h>

namespace stillframe::protocol {

os::Socket connectToServer() {
    const std::string path = os::variable(linkVariable);
    os::Socket low = path.empty() ? os::Socket() : os::connectLocal(path);
    // Once the server has gone, another user could make a socket under the same name.
    if (!low.valid() || !os::peerOf(low.get()).sameUser)
        return {};
    // Out of the way of the numbers that the program expects for its own files.
    os::Socket high(::fcntl(low.get(), F_DUPFD_CLOEXEC, 700));
    return std::move(high.valid() ? high : low);
}

void identifyProcess(Hello& hello) {
    hello.pid = ::getpid();
}

int socketOfPlayer() {
    return STDIN_FILENO;
}

} // namespace stillframe::protocol
