// Windows interrupts no thread with a handler, and ends them all when `main` returns.
#include "wrappers/inject/quiet_thread.h"

#include "base/os/socket.h"

#include <thread>

namespace stillframe::inject {

void startQuietThread(const std::function<void()>& work) {
    std::thread(work).detach();
}

bool listenTo(int socket, std::chrono::milliseconds limit) {
    return os::awaitInput(socket, limit);
}

void withoutSignals(const std::function<void()>& work) {
    work();
}

} // namespace stillframe::inject
