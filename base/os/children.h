// Starts child processes and reaps them on a thread of its own, orphaned descendants included.
// Any thread.
#pragma once

#include "base/os/environment.h"
#include "base/os/signals.h"

#include <condition_variable>
#include <functional>
#include <map>
#include <set>
#include <thread>

namespace stillframe::os {

struct ExitStatus {
    int code = 0;
    int signal = 0;

    int shellCode() const { return signal != 0 ? 128 + signal : code; }
    std::string describe() const; // follows a subject: "exited with status 3"
};

struct Spawn {
    std::string path;
    std::vector<std::string> arguments; // from argv[0]
    Environment environment;
    std::string folder; // empty for this process's own
    // If set, the child is a helper: it reads this as standard input, writes only to standard
    // error, is spared the terminal's signals, and dies with the thread that started it.
    std::optional<int> helperSocket;
    std::optional<int> output;     // if set, takes the place of standard output and error
    bool ownSession = false;       // with no terminal, and nothing on standard input
    std::function<void()> confine; // runs in the child; must be safe between fork and exec
};

class Children {
public:
    explicit Children(const Signals& signals);
    ~Children();

    // Throws std::system_error if the program cannot be run.
    ProcessId start(const Spawn& spawn);
    std::optional<ExitStatus> waitFor(ProcessId child, std::chrono::milliseconds limit = {});
    // Kills a child unless it has ended, and forgets it.
    void discard(ProcessId child);

    // Live processes that stem from a child that is no helper, as descendantsOf gives them.
    std::vector<ProcessId> programProcesses(NameTest skipsName);

private:
    struct Child {
        bool helper = false;
        std::optional<ExitStatus> status;
    };

    void reap(const std::stop_token& stop);

    const Signals& m_signals;
    std::set<ProcessId> m_inherited; // as after `daemon & exec stillframe`
    std::mutex m_mutex;
    std::condition_variable m_reaped;
    std::map<ProcessId, Child> m_children;
    std::jthread m_reaper;
};

} // namespace stillframe::os
