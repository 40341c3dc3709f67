// All that OpenCL adds to the server. Outside, only main.cpp and commands/serve.cpp include it.
#pragma once

#include "server/commands/watched_program.h"
#include "server/routing/node.h"

namespace stillframe::server::commands {

int captureKernel(Runtime& runtime, const Options& options);
int profileKernels(Runtime& runtime, const Options& options);
int checkKernel(Runtime& runtime, const Options& options);

// What the user is told of a kernel's dispatch that has not come. Main thread.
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

// Of each process: its failed calls, its leaks, and its last call if it did not exit.
void tellEndings(const debuggee::JournalList& journals);
std::string explainNoCall(const std::string& program, const os::ExitStatus& status);

} // namespace stillframe::server::commands

namespace stillframe::server::routes {

routing::Node kernelRoutes();

} // namespace stillframe::server::routes
