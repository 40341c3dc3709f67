// wrappers/inject/server_socket.h, on Windows.
#include "wrappers/inject/server_socket.h"

#include <winsock2.h>

#include "protocol/link/player_messages.h"
#include "protocol/link/target_messages.h"
#include "wrappers/d3d/system/process.h"
#include "wrappers/d3d/system/text.h"
#include "wrappers/inject/wine/link.h"

#include <algorithm>
#include <thread>

namespace stillframe::inject {

using namespace d3d;

int connectToServer() {
    const std::string address = environmentValue(widen(bridgeVariable).c_str());
    const std::string secret = address.substr(address.find(':') + 1);
    WSADATA version;
    if (secret.size() != secretLength || WSAStartup(MAKEWORD(2, 2), &version) != 0)
        return -1;
    const SOCKET link = WSASocketW(AF_INET, SOCK_STREAM, 0, nullptr, 0,
                                   WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    sockaddr_in bridge{AF_INET, htons(std::uint16_t(std::atoi(address.c_str())))};
    bridge.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    const BOOL on = TRUE;
    setsockopt(link, IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char*>(&on), sizeof on);
    if (connect(link, reinterpret_cast<sockaddr*>(&bridge), sizeof bridge) == 0 &&
        send(link, secret.data(), secretLength, 0) == secretLength)
        return int(link);
    closesocket(link);
    return -1;
}

void identifyProcess(protocol::Hello& hello) {
    std::wstring folder(4096, L'\0');
    folder.resize(GetCurrentDirectoryW(DWORD(folder.size()), folder.data()));
    hello.pid = GetCurrentProcessId();
    hello.path = programPath();
    hello.arguments = narrow(programArguments());
    hello.folder = narrow(folder);
    std::ranges::replace(hello.folder, '\\', '/');
}

void startLinkThread(const std::function<void()>& work) {
    std::thread(work).detach();
}

bool awaitInput(int socket, int milliseconds) {
    fd_set wanted{1, {SOCKET(socket)}};
    timeval limit{milliseconds / 1000, milliseconds % 1000 * 1000};
    return select(0, &wanted, nullptr, nullptr, &limit) != 0;
}

void breakLink(int socket) {
    shutdown(socket, SD_BOTH);
}

void closeLink(int socket) {
    closesocket(socket);
}

int socketOfPlayer() {
    static const int link = connectToServer();
    return link;
}

protocol::PlayerStatus& mapPlayerStatus(const char* file) {
    const HANDLE opened = CreateFileW(widen(file).c_str(), GENERIC_READ | GENERIC_WRITE,
                                      FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                      nullptr, OPEN_EXISTING, 0, nullptr);
    const HANDLE mapping = opened == INVALID_HANDLE_VALUE
                               ? nullptr
                               : CreateFileMappingW(opened, nullptr, PAGE_READWRITE, 0, 0, nullptr);
    void* mapped = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, sizeof(protocol::PlayerStatus));
    if (mapped == nullptr)
        throw std::runtime_error(concat("cannot map ", file, ": Windows error ", GetLastError()));
    return *static_cast<protocol::PlayerStatus*>(mapped);
}

} // namespace stillframe::inject
