// All that a wrapper's or a player's link to the server needs of the operating system. Any thread.
#pragma once

#include <functional>

namespace stillframe::protocol {
struct Hello;
struct PlayerStatus;
} // namespace stillframe::protocol

namespace stillframe::inject {

// A connected socket; -1 if there is no server.
int connectToServer();
void identifyProcess(protocol::Hello& hello);
void startLinkThread(const std::function<void()>& work);
// False if nothing arrived in that time.
bool awaitInput(int socket, int milliseconds);
void breakLink(int socket);
void closeLink(int socket);

// For a player.
int socketOfPlayer();
protocol::PlayerStatus& mapPlayerStatus(const char* file);

} // namespace stillframe::inject
