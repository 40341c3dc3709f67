#include "server/launch/program.h"

#include "protocol/target_messages.h"
#include "server/doctor/probes.h"
#include "server/error.h"
#include "server/launch/executable.h"
#include "server/launch/process_facts.h"
#include "server/launch/wine.h"
#include "server/log.h"

#include <algorithm>
#include <unistd.h>

namespace stillframe::server::launch {
namespace {

namespace fs = std::filesystem;

constexpr Seconds timeToObey{2};

// The loader splits LD_PRELOAD at spaces and colons, and expands what follows a dollar sign.
bool suitsPreload(const fs::path& path) {
    return path.string().find_first_of(" :$") == std::string::npos;
}

fs::path preloadable(const fs::path& library, PrivateFolder& plainFolder) {
    if (::access(library.c_str(), R_OK) != 0)
        throw Error(Fault::Failed, "cannot read {}: {}. Build or install Stillframe again.",
                    library.string(), describeErrno());
    fs::path folder = library.parent_path();
    if (!suitsPreload(folder)) {
        folder = plainFolder.newPath("wrappers");
        fs::create_directory_symlink(library.parent_path(), folder);
    }
    // Each process's loader fills this in, and so finds the wrapper of its own bitness.
    return folder / (library.stem().string() + "-${PLATFORM}.so");
}

fs::path workingFolder(const std::string& name) {
    std::error_code error;
    fs::path folder = fs::canonical(fs::path(name) / ".", error);
    if (error || ::access(folder.c_str(), X_OK) != 0)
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

Program::Program(Runtime& runtime, const ProgramLine& line, PrivateFolder& plainFolder,
                 const fs::path& link)
    : m_runtime(runtime), m_name(line.words.front()), m_ownSession(line.terminal.has_value()) {
    Spawn spawn{.arguments = line.words, .output = line.terminal, .ownSession = m_ownSession};
    for (const std::string& variable : line.variables)
        spawn.environment.set(variable.substr(0, variable.find('=')),
                              variable.substr(variable.find('=') + 1));
    if (!line.folder.empty()) {
        spawn.folder = workingFolder(line.folder);
        spawn.environment.set("PWD", spawn.folder);
    }
    const bool windows = isWindowsProgram(m_name);
    if (windows)
        spawn.arguments = throughWine(runtime.wrappers, line.words, spawn.folder);
    const Executable executable = findExecutable(spawn.arguments.front(), spawn.folder);
    spawn.path = executable.path;
    // Programs find their data through argv[0], which must still lead to them from there.
    if (!spawn.folder.empty() && m_name.find('/') != std::string::npos)
        spawn.arguments.front() = spawn.path;

    // Wine's own OpenGL calls are not the program's.
    for (const Wrapper& wrapper : runtime.wrappers) {
        if (!windows && wrapper.launcher.empty())
            spawn.environment.prepend(wrapper.variable, preloadable(wrapper.library, plainFolder));
    }
    if (!windows && !line.allDrivers &&
        std::ranges::any_of(runtime.wrappers, &Wrapper::runsKernels))
        doctor::shieldFromBrokenDrivers(runtime, spawn.environment);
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
        tell("{} runs, but cannot be hooked: {}", spawn.path, executable.whyUnhookable);
}

std::optional<ExitStatus> Program::status() const {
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
         m_name, apiNames(wrappersFor(m_runtime.wrappers, m_name)),
         m_runtime.timeouts.linger.count());
    return true;
}

std::vector<pid_t> Program::processes() const {
    std::vector<pid_t> all = m_runtime.children.programProcesses();
    if (!m_ownSession)
        return all;
    // A child may start a session too, as Wine's processes do.
    std::set<pid_t> own;
    for (const pid_t pid : all) {
        if (::getsid(pid) == m_pid && own.insert(pid).second)
            std::ranges::copy(descendantsOf(pid, {}), std::inserter(own, own.end()));
    }
    std::erase_if(all, [&](pid_t pid) { return !own.contains(pid); });
    return all;
}

void Program::signalAll(int signal) const {
    for (const pid_t pid : processes())
        ::kill(pid, signal);
}

void Program::end() const {
    const Clock::time_point start = Clock::now();
    while (!processes().empty() && Clock::now() - start < 2 * timeToObey) {
        if (Clock::now() - start > timeToObey)
            signalAll(SIGKILL);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

} // namespace stillframe::server::launch
