#include "wrappers/inject/server_socket.h"

#include "base/os/descriptor.h"
#include "base/os/peer.h"
#include "protocol/link/player_messages.h"
#include "protocol/link/target_messages.h"
#include "wrappers/inject/quiet_thread.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <system_error>
#include <unistd.h>

namespace stillframe::inject {

int connectToServer() {
    const char* path = std::getenv(protocol::linkVariable);
    sockaddr_un address{AF_UNIX};
    if (path == nullptr || std::strlen(path) >= sizeof address.sun_path)
        return -1;
    std::memcpy(address.sun_path, path, std::strlen(path) + 1);
    const int low = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    // Once the server has gone, another user could make a socket under the same name.
    if (::connect(low, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
        !os::peerIsSameUser(low)) {
        ::close(low);
        return -1;
    }
    // Out of the way of the numbers that the program expects for its own files.
    const int high = ::fcntl(low, F_DUPFD_CLOEXEC, 700);
    if (high >= 0)
        ::close(low);
    return high >= 0 ? high : low;
}

void identifyProcess(protocol::Hello& hello) {
    hello.pid = ::getpid();
}

void startLinkThread(const std::function<void()>& work) {
    startWithoutSignals(work);
}

bool awaitInput(int socket, int milliseconds) {
    return listenTo(socket, milliseconds);
}

void breakLink(int socket) {
    ::shutdown(socket, SHUT_RDWR);
}

void closeLink(int socket) {
    ::close(socket);
}

int socketOfPlayer() {
    return STDIN_FILENO;
}

protocol::PlayerStatus& mapPlayerStatus(const char* file) {
    const os::Descriptor opened(::open(file, O_RDWR | O_CLOEXEC));
    void* mapped = ::mmap(nullptr, sizeof(protocol::PlayerStatus), PROT_READ | PROT_WRITE,
                          MAP_SHARED, opened.get(), 0);
    if (mapped == MAP_FAILED)
        throw std::system_error(errno, std::generic_category(), file);
    return *static_cast<protocol::PlayerStatus*>(mapped);
}

} // namespace stillframe::inject
