#include "server/debuggee/launcher.h"

#include "server/support/error.h"
#include "server/support/log.h"

#include <algorithm>

namespace stillframe::server::debuggee {
namespace {

constexpr std::size_t mostPrograms = 32;
constexpr Seconds timeToObey{2};

launch::ProgramLine writingTo(const launch::ProgramOutput& output, launch::ProgramLine line) {
    line.terminal = output.descriptor();
    return line;
}

} // namespace

struct Launcher::Launched {
    Launched(Launcher& owner, const launch::ProgramLine& line, const protocol::Welcome& welcome)
        : children(owner.m_runtime.children),
          folder(launch::plainTemporaryRoot(), owner.m_runtime.janitor),
          journals(owner.m_runtime.folder, Journals::Keep::AllAndServe),
          listener(std::in_place, folder.path() / "link", owner.m_runtime.timeouts, owner.m_table,
                   owner.m_store, journals, welcome),
          program(owner.m_runtime, writingTo(output, line), folder.path() / "link") {}

    ~Launched() {
        askToEnd();
        program.awaitEnd();
        children.discard(program.pid());
    }

    // False if it had been asked before.
    bool askToEnd() {
        const std::lock_guard lock(mutex);
        if (!listener)
            return false;
        program.signalAll(SIGTERM);
        listener.reset(); // so that a held program can obey
        return true;
    }

    ProcessTable::Debuggees debuggees() {
        const std::lock_guard lock(mutex);
        return listener ? listener->debuggees() : ProcessTable::Debuggees();
    }

    os::Children& children;
    PrivateFolder folder;
    Journals journals;
    launch::ProgramOutput output;
    std::mutex mutex; // for the listener
    std::optional<WrapperListener> listener;
    launch::Program program;
};

Launcher::Launcher(Runtime& runtime, ProcessTable& table)
    : m_runtime(runtime), m_table(table), m_store(runtime) {}

Launcher::~Launcher() = default;

os::ProcessId Launcher::launch(const launch::ProgramLine& line, const protocol::Welcome& welcome) {
    const std::lock_guard turn(m_launching);
    makeRoom();
    const auto launched = std::make_shared<Launched>(*this, line, welcome);
    m_launched->push_back(launched);
    tell("launched {} (PID {}).", launched->program.name(), launched->program.pid());
    return launched->program.pid();
}

// A capture is never dropped unasked.
void Launcher::makeRoom() {
    const List all = m_launched.lock().value;
    if (all.size() < mostPrograms)
        return;
    const auto spent = std::ranges::find_if(all, [](const auto& one) {
        return one->program.processes().empty() &&
               std::ranges::none_of(one->debuggees(), [](const auto& debuggee) {
                   return bool(debuggee->state().capture);
               });
    });
    if (spent == all.end())
        throw Error(Fault::WrongState,
                    "{} launched programs are running or have a capture open. End one with "
                    "/Close=PID; /Launched.xml lists them.",
                    mostPrograms);
    m_launched->remove(*spent);
}

std::vector<protocol::LaunchedProgram> Launcher::list() {
    std::vector<protocol::LaunchedProgram> summaries;
    const List all = m_launched.lock().value;
    for (const auto& one : all) {
        const launch::Program& program = one->program;
        protocol::LaunchedProgram summary{program.pid(), program.name()};
        if (const auto status = program.status()) {
            summary.running = !program.processes().empty();
            summary.status = status->shellCode();
            summary.ending = status->describe();
        }
        for (const auto& debuggee : one->debuggees()) {
            summary.hooked.push_back(debuggee->facts().pid);
            summary.running = summary.running || debuggee->state().attached();
        }
        if (const std::lock_guard lock(one->mutex); !summary.running && summary.hooked.empty())
            one->program.explainUnhooked();
        summaries.push_back(std::move(summary));
    }
    return summaries;
}

std::shared_ptr<Launcher::Launched> Launcher::find(os::ProcessId pid) {
    const auto all = m_launched.lock();
    for (const auto& one : all.value) {
        if (one->program.pid() == pid)
            return one;
    }
    throw Error(Fault::NotFound,
                "no program {} was launched here. /Launched.xml lists those that were.", pid);
}

std::string Launcher::outputOf(os::ProcessId pid) {
    return find(pid)->output.recent();
}

void Launcher::close(os::ProcessId pid) {
    const std::shared_ptr<Launched> launched = find(pid); // ends outside the lock
    if (!launched->askToEnd())
        launched->program.kill();
    else if (!launched->program.endsWithin(timeToObey))
        throw Error(Fault::WrongState,
                    "{} (PID {}) has been asked to end, and is still running. It may be saving its "
                    "work. Wait for it, or close it again to kill it.",
                    launched->program.name(), pid);
    m_launched->remove(launched);
}

} // namespace stillframe::server::debuggee
