// How a wrapper or a player reaches the server, which differs by system. Any thread.
#pragma once

#include "base/os/socket.h"

namespace stillframe::protocol {

struct Hello;

// For a wrapper. Invalid if there is no server.
os::Socket connectToServer();
void identifyProcess(Hello& hello);

// For a player, or a driver check.
int socketOfPlayer();

} // namespace stillframe::protocol
