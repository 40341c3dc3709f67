// Threads of our own inside the program.
#pragma once

#include <csignal>
#include <thread>

namespace stillframe::common {

// The program's signals must never be handled on our thread.
void startWithoutSignals(auto work) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    std::thread(work).detach();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

} // namespace stillframe::common
