#include "base/os/socket.h"

#include <winsock2.h>

namespace stillframe::os {

int closeSocket(int socket) {
    return closesocket(socket);
}

Socket connectLoopback(std::uint16_t port) {
    if (WSADATA version; WSAStartup(MAKEWORD(2, 2), &version) != 0)
        return {};
    Socket socket(int(WSASocketW(AF_INET, SOCK_STREAM, 0, nullptr, 0,
                                 WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT)));
    sockaddr_in address{AF_INET, htons(port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    const BOOL on = TRUE;
    setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char*>(&on),
               sizeof on);
    if (connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0)
        return {};
    return socket;
}

bool sendAll(int socket, base::ByteView bytes) {
    for (int sent = 0; !bytes.empty(); bytes = bytes.subspan(sent)) {
        sent = send(socket, reinterpret_cast<const char*>(bytes.data()), int(bytes.size()), 0);
        if (sent <= 0)
            return false;
    }
    return true;
}

bool receiveAll(int socket, std::span<std::uint8_t> into) {
    for (int received = 0; !into.empty(); into = into.subspan(received)) {
        received = recv(socket, reinterpret_cast<char*>(into.data()), int(into.size()), 0);
        if (received <= 0)
            return false;
    }
    return true;
}

bool awaitInput(int socket, std::chrono::milliseconds limit) {
    fd_set wanted{1, {SOCKET(socket)}};
    timeval time{long(limit.count() / 1000), long(limit.count() % 1000 * 1000)};
    return select(0, &wanted, nullptr, nullptr, &time) != 0;
}

void shutDown(int socket) {
    shutdown(socket, SD_BOTH);
}

} // namespace stillframe::os
