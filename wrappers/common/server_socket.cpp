#include "wrappers/common/server_socket.h"

#include "protocol/peer.h"
#include "protocol/target_messages.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace stillframe::common {

int connectToServer() {
    const char* path = std::getenv(protocol::linkVariable);
    sockaddr_un address{AF_UNIX};
    if (path == nullptr || std::strlen(path) >= sizeof address.sun_path)
        return -1;
    std::memcpy(address.sun_path, path, std::strlen(path) + 1);
    const int low = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    // Once the server has gone, another user could make a socket under the same name.
    if (::connect(low, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
        !protocol::peerIsSameUser(low)) {
        ::close(low);
        return -1;
    }
    // Out of the way of the numbers that the program expects for its own files.
    const int high = ::fcntl(low, F_DUPFD_CLOEXEC, 700);
    if (high >= 0)
        ::close(low);
    return high >= 0 ? high : low;
}

} // namespace stillframe::common
