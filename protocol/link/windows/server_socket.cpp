#include "protocol/link/server_socket.h"

#include "base/os/environment.h"
#include "protocol/link/bridge.h"
#include "protocol/link/target_messages.h"

namespace stillframe::protocol {

os::Socket connectToServer() {
    const std::string address = os::variable(bridgeVariable);
    const std::string secret = address.substr(address.find(':') + 1);
    if (secret.size() != secretLength)
        return {};
    os::Socket socket = os::connectLoopback(std::uint16_t(std::atoi(address.c_str())));
    if (!os::sendAll(socket.get(), Bytes(secret.begin(), secret.end())))
        return {};
    return socket;
}

void identifyProcess(Hello& hello) {
    const os::ProcessFacts facts = os::thisProcess();
    hello.pid = facts.pid;
    hello.path = facts.path;
    hello.arguments = facts.arguments;
    hello.folder = facts.folder;
}

int socketOfPlayer() {
    static const int socket = connectToServer().release();
    return socket;
}

} // namespace stillframe::protocol
