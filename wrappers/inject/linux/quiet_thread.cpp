#include "wrappers/inject/quiet_thread.h"

#include "base/os/socket.h"
#include "base/scope_exit.h"

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

namespace stillframe::inject {
namespace {

// Each wrapper is a library of its own, so they know each other's threads only by name.
constexpr const char* workerName = "stillframe-work";
constexpr const char* listenerName = "stillframe";

// After pthread_exit in `main`, a process ends with its last thread, which must not be one of ours.
void exitIfProgramHasEnded() {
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

} // namespace

void startQuietThread(const std::function<void()>& work) {
    withoutSignals([&] {
        std::thread([work] {
            pthread_setname_np(pthread_self(), workerName);
            work();
        }).detach();
    });
}

bool listenTo(int socket, std::chrono::milliseconds limit) {
    static thread_local const int named = pthread_setname_np(pthread_self(), listenerName);
    if (os::awaitInput(socket, limit))
        return true;
    if (named == 0)
        exitIfProgramHasEnded();
    return false;
}

void withoutSignals(const std::function<void()>& work) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const base::ScopeExit restore([&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });
    work();
}

} // namespace stillframe::inject
