// The wrapper's link to the server, and what the server has asked: which dispatch to capture, and
// whether the program is held. Any thread. A thread of its own answers the server.
#pragma once

#include "wrappers/cl/layer/tracking/objects.h"

namespace stillframe::cl {

// False if there is no server; then the program simply runs.
bool joinServer();
// The driver is about to be unloaded. Takes its last results, then calls `forget`.
void leaveDriver(void (*forget)());

// Forwards an enqueue, and captures it if it is the wanted dispatch. A kernel needs its queue.
bool forwardCommand(Call& call, const Queue* queue, const Kernel* kernel);

// Once the program can know that the captured kernel has ended, it must not touch that kernel's
// memory before we have read it. This waits for that, and for nothing that could depend on it.
void settleCapture();
void waitWhileHeld();

} // namespace stillframe::cl
