// Threads of our own inside the program. They take none of its signals, and do not keep it alive.
#pragma once

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <poll.h>
#include <thread>
#include <unistd.h>

namespace stillframe::inject {

// Each wrapper is a library of its own, so they know each other's threads only by name.
constexpr const char* workerName = "stillframe-work";
constexpr const char* listenerName = "stillframe";

void startWithoutSignals(auto work) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    std::thread([work = std::move(work)] {
        pthread_setname_np(pthread_self(), workerName);
        work();
    }).detach();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

// After pthread_exit in `main`, a process ends with its last thread, which must not be one of ours.
inline void exitIfProgramHasEnded() {
    // This link goes with the main thread, and reading it takes no descriptor from the program.
    if (std::array<char, 1> path{}; ::readlink("/proc/self/exe", path.data(), path.size()) >= 0)
        return;
    pid_t firstListener = INT_MAX;
    std::error_code error;
    for (std::filesystem::directory_iterator task("/proc/self/task", error), end; task != end;
         task.increment(error)) {
        const pid_t thread = std::stoi(task->path().filename());
        std::string name;
        std::getline(std::ifstream(task->path() / "comm"), name);
        if (name == listenerName)
            firstListener = std::min(firstListener, thread);
        else if (name != workerName && thread != ::getpid())
            return;
    }
    if (error || firstListener != ::gettid())
        return;
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
    std::exit(0);
}

// How a thread of ours waits for as long as the program lives. False if nothing came in that time.
inline bool listenTo(int descriptor, int milliseconds = 250) {
    static thread_local const int named = pthread_setname_np(pthread_self(), listenerName);
    pollfd wanted{descriptor, POLLIN, 0};
    if (::poll(&wanted, 1, milliseconds) != 0)
        return true;
    if (named == 0)
        exitIfProgramHasEnded();
    return false;
}

} // namespace stillframe::inject
