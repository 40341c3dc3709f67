// What the user is told when a program that runs kernels has ended. Main thread.
#pragma once

#include "base/os/children.h"
#include "server/debuggee/journal.h"

namespace stillframe::server::commands {

// Of each process: its failed calls, its leaks, and its last call if it did not exit.
void tellEndings(const debuggee::JournalList& journals);
std::string explainNoCall(const std::string& program, const os::ExitStatus& status);

} // namespace stillframe::server::commands
