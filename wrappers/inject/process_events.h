// Handlers for what befalls the program's process. Any thread.
#pragma once

namespace stillframe::inject {

// It runs on the thread that exits, while the other threads and the drivers are still there.
void atProgramExit(void (*handler)());
// After each frame. On Windows, a program is asked to end by closing its windows. One that just
// draws on without them has not understood, and has no work to save; this ends it, as a signal
// would.
void endIfDrawingInVain();
// Never, where nothing forks.
void inForkedChild(void (*handler)());

// Whether the process is ending, must first let the server read all, and still has its threads.
bool shouldAwaitServer();

} // namespace stillframe::inject
