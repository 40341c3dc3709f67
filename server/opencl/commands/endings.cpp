#include "server/opencl/commands/endings.h"

#include "server/opencl/journal/reports.h"
#include "server/support/log.h"

namespace stillframe::server::commands {

void tellEndings(const debuggee::JournalList& journals) {
    for (const auto& one : journals) {
        const journal::Ending ending = journal::endingOf(*one);
        const std::string who = fmt::format("{} (PID {})", one->facts().name(), one->facts().pid);
        if (!ending.exited && !ending.lastCall.empty())
            tell("{} ended without exit(). Its last call was {}.", who, ending.lastCall);
        for (const std::string& remark : ending.remarks)
            tell("{}: {}", who, remark);
    }
}

std::string explainNoCall(const std::string& program, const os::ExitStatus& status) {
    return fmt::format("{} {} before any OpenCL call was seen. Check that it uses OpenCL, and that "
                       "`stillframe doctor` finds a driver. If it brings a loader of its own that "
                       "knows no layers, name the system's libOpenCL.so.1 in LD_PRELOAD.",
                       program, status.describe());
}

} // namespace stillframe::server::commands
