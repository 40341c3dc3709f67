// The programs that clients have started through /inject. They end with this object. Any thread.
#pragma once

#include "server/debuggee/wrapper_listener.h"
#include "server/launch/program.h"

#include <list>

namespace stillframe::server::debuggee {

class Launcher {
public:
    Launcher(Runtime& runtime, ProcessTable& table);
    ~Launcher();

    os::ProcessId launch(const launch::ProgramLine& line, const protocol::Welcome& welcome);
    std::vector<protocol::LaunchedProgram> list(); // oldest first
    std::string outputOf(os::ProcessId pid);
    // Asks the program to end, and drops its captures and its traces. Throws if it runs on; asked
    // again, kills it.
    void close(os::ProcessId pid);

private:
    struct Launched;
    using List = std::list<std::shared_ptr<Launched>>;

    std::shared_ptr<Launched> find(os::ProcessId pid);
    void makeRoom();

    Runtime& m_runtime;
    ProcessTable& m_table;
    CaptureStore m_store;
    std::mutex m_launching;
    Guarded<List> m_launched;
};

} // namespace stillframe::server::debuggee
