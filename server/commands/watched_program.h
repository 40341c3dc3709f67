// A launched program together with the socket at which its wrappers report. Whatever is left of
// the program is ended with this object, unless it has finished by itself. Main thread.
#pragma once

#include "server/commands/commands.h"
#include "server/target/reception.h"

namespace stillframe::server::commands {

class WatchedProgram {
public:
    WatchedProgram(Runtime& runtime, const Options& options, target::ProcessTable& processes,
                   target::CaptureStore& store);
    ~WatchedProgram();

    const std::string& name() const { return m_program.name(); }
    // The first process's status, once it and all hooked ones have ended.
    std::optional<launch::ExitStatus> finished();
    // Passes on the signal that the server got, or else SIGTERM. Empty if even SIGKILL failed.
    std::optional<launch::ExitStatus> end();

private:
    Runtime& m_runtime;
    target::ProcessTable& m_processes;
    PrivateFolder m_folder{launch::plainTemporaryRoot()};
    std::optional<target::Reception> m_reception;
    launch::Program m_program;
    bool m_over = false;
};

} // namespace stillframe::server::commands
