// The programs that clients have started through /inject. They end with this object. Any thread.
#pragma once

#include "server/debuggee/wrapper_listener.h"
#include "server/launch/program.h"

#include <list>

namespace stillframe::server::debuggee {

class Launcher {
public:
    struct Summary {
        pid_t pid = 0;
        std::string name;
        std::optional<launch::ExitStatus> status; // of the first process
        bool running = false;                     // that process, or any that stems from it
        std::vector<pid_t> hooked;
    };

    Launcher(Runtime& runtime, ProcessTable& table);
    Launcher(const Launcher&) = delete;
    Launcher& operator=(const Launcher&) = delete;
    ~Launcher();

    pid_t launch(const launch::ProgramLine& line, const protocol::Welcome& welcome);
    std::vector<Summary> list(); // oldest first
    std::string outputOf(pid_t pid);
    // Asks the program to end, and drops its captures and its traces. Throws if it runs on; asked
    // again, kills it.
    void close(pid_t pid);

private:
    struct Launched;
    using List = std::list<std::shared_ptr<Launched>>;

    std::shared_ptr<Launched> find(pid_t pid);
    void makeRoom();

    Runtime& m_runtime;
    ProcessTable& m_table;
    CaptureStore m_store;
    std::mutex m_launching;
    Guarded<List> m_launched;
};

} // namespace stillframe::server::debuggee
