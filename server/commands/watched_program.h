// A launched program together with the socket at which its wrappers report. Whatever is left of
// the program is ended with this object, unless it has finished by itself. Main thread.
#pragma once

#include "server/commands/commands.h"
#include "server/debuggee/wrapper_listener.h"

namespace stillframe::server::commands {

class WatchedProgram {
public:
    WatchedProgram(Runtime& runtime, const Options& options, debuggee::ProcessTable& processes,
                   debuggee::CaptureStore& store);
    ~WatchedProgram();

    const std::string& name() const { return m_program.name(); }
    std::string apiNames() const { return m_program.apiNames(); }
    // The first process's status, once it and all hooked ones have ended.
    std::optional<os::ExitStatus> finished();
    // Passes on the signal that the server got, or else SIGTERM, and waits for the end.
    // The links are closed first, so that a held program can obey, unless its last calls matter.
    enum class Link { Closed, KeptOpen };
    std::optional<os::ExitStatus> end(Link link = Link::Closed);
    debuggee::JournalList journals() { return m_journals.list(); }

private:
    void explainIfUnhooked();

    Runtime& m_runtime;
    debuggee::ProcessTable& m_processes;
    PrivateFolder m_folder{launch::plainTemporaryRoot(), m_runtime.janitor};
    debuggee::Journals m_journals;
    std::optional<debuggee::WrapperListener> m_listener;
    launch::Program m_program;
    std::optional<Seconds> m_patience;
    Clock::time_point m_start = Clock::now();
    bool m_over = false;
};

} // namespace stillframe::server::commands
