#include "server/commands/watched_program.h"

#include "base/text.h"
#include "server/support/error.h"
#include "server/support/log.h"

#include <unistd.h>

namespace stillframe::server::commands {

void Terminal::pause(std::chrono::milliseconds time) {
    if (const auto stop = m_signals.waitForStop(time))
        throw Error(Fault::Interrupted, "interrupted by {}.", os::signalName(stop->number));
}

void Terminal::report(const protocol::Progress& progress) {
    if (progress.total == 0 || Clock::now() < m_nextReport || isatty(STDERR_FILENO) == 0)
        return;
    m_nextReport = Clock::now() + std::chrono::seconds(2);
    tell("{}: {:.0f}%", base::printableLine(progress.activity),
         100.0 * double(progress.done) / double(progress.total));
}

WatchedProgram::WatchedProgram(Runtime& runtime, const Options& options,
                               debuggee::ProcessTable& processes, debuggee::CaptureStore& store)
    : m_runtime(runtime), m_processes(processes), m_journals(runtime.folder, options.keepJournals),
      m_listener(std::in_place, m_folder.path() / "link", runtime.timeouts, processes, store,
                 m_journals, options.welcome),
      m_program(runtime, options.program, m_folder.path() / "link"),
      m_patience(options.killAfter > Seconds() ? std::optional(options.killAfter) : std::nullopt) {}

WatchedProgram::~WatchedProgram() {
    end();
}

void WatchedProgram::explainIfUnhooked() {
    if (m_processes.all().empty())
        m_program.explainUnhooked();
}

std::optional<os::ExitStatus> WatchedProgram::finished() {
    m_over = m_over || m_program.finished(m_processes.anyAttached());
    // A launcher that cannot be hooked may yet start a program that can.
    if (m_over || Clock::now() - m_start > m_runtime.timeouts.linger)
        explainIfUnhooked();
    return m_over ? m_program.status() : std::nullopt;
}

std::optional<os::ExitStatus> WatchedProgram::end(Link link) {
    if (!std::exchange(m_over, true)) {
        explainIfUnhooked();
        const auto stop = m_runtime.signals.waitForStop({});
        if (!stop || !stop->fromTerminal)
            m_program.signalAll(stop ? stop->number : SIGTERM);
        if (link == Link::Closed)
            m_listener.reset();
        m_program.awaitEnd(m_patience);
    }
    return m_program.status();
}

} // namespace stillframe::server::commands
