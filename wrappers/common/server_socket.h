// Finds the server that launched this process. Any thread.
#pragma once

namespace stillframe::common {

// A connected socket; -1 if there is no server.
int connectToServer();

} // namespace stillframe::common
