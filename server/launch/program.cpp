#include "server/launch/program.h"

#include "base/os/file.h"
#include "protocol/link/target_messages.h"
#include "server/doctor/driver_check.h"
#include "server/launch/executable.h"
#include "server/launch/linux/preload.h"
#include "server/launch/linux/wine.h"
#include "server/support/error.h"
#include "server/support/log.h"

#include <algorithm>

namespace stillframe::server::launch {
namespace {

namespace fs = std::filesystem;

constexpr Seconds timeBeforeTelling{0.5};
constexpr Seconds timeToDie{2};
constexpr std::chrono::milliseconds betweenLooks{5};

fs::path workingFolder(const std::string& name) {
    std::error_code error;
    fs::path folder = fs::canonical(fs::path(name) / ".", error);
    if (error || !os::mayAccess(folder, os::Access::Run))
        throw Error(Fault::CannotRun, "cannot enter the folder {}: {}. Check --cwd.", name,
                    error ? error.message() : describeErrno());
    return folder;
}

std::string explain(const std::error_code& error, const Executable& executable) {
    if (error != std::errc::no_such_file_or_directory)
        return error.message() + ".";
    if (executable.interpreter.ends_with('\r'))
        return "its lines end in CR LF. Convert them, as with dos2unix.";
    if (executable.is32Bit)
        return "it is a 32-bit program, and their loader is missing. Install libc6:i386.";
    return fmt::format("its interpreter {} is missing. Install it.", executable.interpreter);
}

} // namespace

fs::path plainTemporaryRoot() {
    constexpr std::size_t longestRoot = 70; // a socket's whole path has 107 bytes
    const fs::path root = temporaryRoot();
    return suitsPreload(root) && root.native().size() <= longestRoot ? root : "/tmp";
}

Program::Program(Runtime& runtime, const ProgramLine& line, const fs::path& link)
    : m_runtime(runtime), m_name(line.words.front()), m_ownSession(line.terminal.has_value()) {
    os::Spawn spawn{.arguments = line.words, .output = line.terminal, .ownSession = m_ownSession};
    for (const std::string& variable : line.variables)
        spawn.environment.set(variable.substr(0, variable.find('=')),
                              variable.substr(variable.find('=') + 1));
    if (!line.folder.empty()) {
        spawn.folder = workingFolder(line.folder);
        spawn.environment.set("PWD", spawn.folder);
    }
    const bool windows = isWindowsProgram(m_name, spawn.folder);
    const bool isScript = !windows && mayCallWine(m_name, spawn.folder);
    m_wrappers = wrappersFor(runtime.wrappers, windows || isScript, line.api);
    if (isScript)
        standInForWine(m_wrappers, spawn.environment);
    if (windows)
        spawn = throughWine(m_wrappers, std::move(spawn));
    const Executable executable = findExecutable(spawn.arguments.front(), spawn.folder);
    spawn.path = executable.path;
    // Programs find their data through argv[0], which must still lead to them from there.
    if (!windows && !spawn.folder.empty() && m_name.find('/') != std::string::npos)
        spawn.arguments.front() = spawn.path;

    for (const Wrapper& wrapper : m_wrappers) {
        addWrapper(spawn.environment, wrapper);
        if (wrapper.shields && !line.allDrivers)
            doctor::shieldFromBrokenDrivers(runtime, wrapper, spawn.environment);
    }
    // AddressSanitizer otherwise refuses to start behind a preloaded library.
    spawn.environment.prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
    spawn.environment.set(protocol::linkVariable, link);
    if (runtime.programOutput && !spawn.output)
        spawn.output = runtime.programOutput->descriptor();
    try {
        m_pid = runtime.children.start(spawn);
    } catch (const std::system_error& error) {
        throw Error(Fault::CannotRun, "cannot run {}: {}", spawn.path,
                    explain(error.code(), executable));
    }
    if (!executable.whyUnhookable.empty())
        m_whyUnhooked =
            fmt::format("{} cannot be hooked: {}", spawn.path, executable.whyUnhookable);
}

std::string Program::apiNames() const {
    return launch::apiNames(m_wrappers);
}

void Program::explainUnhooked() {
    if (!m_whyUnhooked.empty())
        tell("{}", std::exchange(m_whyUnhooked, {}));
}

std::optional<os::ExitStatus> Program::status() const {
    return m_runtime.children.waitFor(m_pid);
}

bool Program::finished(bool anyHooked) {
    if (anyHooked || !status()) {
        m_lingeringSince.reset();
        return false;
    }
    if (!m_lingeringSince)
        m_lingeringSince = Clock::now();
    // What is left may be a renderer that is still loading, or a daemon that will never end.
    if (processes().empty())
        return true;
    if (Clock::now() - *m_lingeringSince < m_runtime.timeouts.linger)
        return false;
    tell("{} left processes behind that made no {} call within {} s. To wait longer for them, "
         "raise --linger.",
         m_name, apiNames(), m_runtime.timeouts.linger.count());
    return true;
}

std::vector<os::ProcessId> Program::processes() const {
    std::vector<os::ProcessId> all = m_runtime.children.programProcesses(servesWine);
    if (!m_ownSession)
        return all;
    // A child may start a session too, as Wine's processes do.
    std::set<os::ProcessId> own;
    for (const os::ProcessId pid : all) {
        if (os::sessionOf(pid) == m_pid && own.insert(pid).second)
            std::ranges::copy(os::descendantsOf(pid, {}, servesWine),
                              std::inserter(own, own.end()));
    }
    std::erase_if(all, [&](os::ProcessId pid) { return !own.contains(pid); });
    return all;
}

void Program::signalAll(int signal) const {
    for (const os::ProcessId pid : processes())
        os::sendSignal(pid, signal);
}

bool Program::endsWithin(Seconds time) const {
    for (StallTimer timer(time); !processes().empty(); std::this_thread::sleep_for(betweenLooks)) {
        if (timer.stalled())
            return false;
    }
    return true;
}

void Program::kill() const {
    // A process stuck inside a kernel driver may never go.
    for (StallTimer timer(timeToDie); !processes().empty() && !timer.stalled();
         std::this_thread::sleep_for(betweenLooks))
        signalAll(SIGKILL);
}

void Program::awaitEnd(std::optional<Seconds> patience) const {
    const Clock::time_point start = Clock::now();
    if (endsWithin(std::min(timeBeforeTelling, patience.value_or(timeBeforeTelling))))
        return;
    // Tools such as `timeout` send their one request twice.
    while (m_runtime.signals.waitForNewStop({})) {
    }
    tell("waiting for {} to end by itself. Press Ctrl-C to kill it.", m_name);
    while (!processes().empty()) {
        const auto stop = m_runtime.signals.waitForNewStop(10 * betweenLooks);
        if (stop && stop->number != SIGHUP) {
            tell("killing {}, as asked.", m_name);
            return kill();
        }
        if (patience && Clock::now() - start > *patience) {
            tell("killing {}, which has not ended within {} s. To wait longer, raise --timeout.",
                 m_name, patience->count());
            return kill();
        }
    }
}

} // namespace stillframe::server::launch
