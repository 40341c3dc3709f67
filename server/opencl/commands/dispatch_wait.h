// What the user is told of a kernel's dispatch that has not come. Main thread.
#pragma once

#include "server/commands/watched_program.h"

namespace stillframe::server::commands {

class DispatchWait {
public:
    DispatchWait(WatchedProgram& program, const Options& options);

    // Call it often. At growing intervals, it says what the program has dispatched instead.
    void remind();
    std::string explainEnd(const os::ExitStatus& status) const;

private:
    WatchedProgram& m_program;
    protocol::CapturePlan m_plan;
    bool m_waiting;
    Clock::time_point m_start = Clock::now();
    Seconds m_nextReminder{3};
};

} // namespace stillframe::server::commands
