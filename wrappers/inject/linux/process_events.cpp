#include "wrappers/inject/process_events.h"

#include <cstdlib>
#include <pthread.h>

namespace stillframe::inject {

void atProgramExit(void (*handler)()) {
    std::atexit(handler);
}

void endIfDrawingInVain() {}

void inForkedChild(void (*handler)()) {
    ::pthread_atfork(nullptr, nullptr, handler);
}

bool shouldAwaitServer() {
    return false;
}

} // namespace stillframe::inject
