// Answers the server's questions about a captured frame, for any API. The player's thread.
#pragma once

#include "player/backend.h"

namespace stillframe::player {

// Each is called when a request needs it, so that a fault in making it is that request's answer.
struct Capture {
    std::function<const Recording&()> recording;
    std::function<Backend&()> backend;
};

void serveFrame(PlayerLoop& loop, const Capture& capture);

} // namespace stillframe::player
