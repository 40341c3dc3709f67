#include "server/doctor/probes.h"

#include "base/os/descriptor.h"
#include "protocol/link/probe_report.h"
#include "protocol/link/target_messages.h"
#include "server/support/error.h"
#include "server/support/sockets.h"
#include "server/support/words.h"

#include <algorithm>
#include <list>

namespace stillframe::server::doctor {
namespace {

namespace report = protocol::probe;

constexpr std::size_t mostOutputKept = 1U << 16;
constexpr int compilingFactor = 6;

class DriverCheck {
public:
    DriverCheck(Runtime& runtime, const Driver& driver, Depth depth)
        : m_runtime(runtime), m_diagnosis{driver, driver.library} {
        const std::filesystem::path program = launch::libraryFolder() / "stillframe-probe";
        try {
            int ends[2];
            if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
                throw std::system_error(errno, std::generic_category());
            m_socket = os::Descriptor(ends[0]);
            const os::Descriptor probesEnd(ends[1]);
            launch::Spawn spawn{.path = program,
                                .arguments = {program, driver.probe, driver.library,
                                              depth == Depth::Quick ? "quick" : "thorough"},
                                .helperSocket = probesEnd.get()};
            for (const char* name : {protocol::linkVariable, filenamesVariable, "OPENCL_LAYERS"})
                spawn.environment.remove(name);
            spawn.environment.set(driver.variable, driver.value);
            // Without these, a small overrun goes unseen until it strikes something else.
            spawn.environment.prepend("LD_PRELOAD", "libc_malloc_debug.so.0");
            spawn.environment.set("MALLOC_CHECK_", "3");
            m_pid = runtime.children.start(spawn);
        } catch (const std::system_error& error) {
            throw Error(Fault::Failed, "cannot start {}: {}. Check the installation.",
                        program.string(), error.code().message());
        }
    }
    DriverCheck(const DriverCheck&) = delete;
    DriverCheck& operator=(const DriverCheck&) = delete;
    // With any process that the driver started.
    ~DriverCheck() {
        if (!m_runtime.children.waitFor(m_pid))
            ::kill(-m_pid, SIGKILL);
        m_runtime.children.discard(m_pid);
    }

    bool ended() {
        if (m_ended)
            return true;
        const auto status = m_runtime.children.waitFor(m_pid);
        readReport();
        const Seconds limit =
            m_runtime.timeouts.probe * (m_stage == report::compiling ? compilingFactor : 1);
        m_ended = status || Clock::now() - m_stageStart > limit;
        if (m_ended) {
            readLine(m_unread); // the C library's last words have no line end
            judge(status, limit);
        }
        return m_ended;
    }

    const Diagnosis& diagnosis() const { return m_diagnosis; }

private:
    void readReport() {
        std::array<char, 4096> piece{};
        for (int turn = 0; turn < 256; ++turn) {
            const ssize_t size = ::recv(m_socket.get(), piece.data(), piece.size(), MSG_DONTWAIT);
            if (size <= 0)
                break;
            m_unread.append(piece.data(), size);
            for (std::size_t end = 0; (end = m_unread.find('\n')) != m_unread.npos;
                 m_unread.erase(0, end + 1))
                readLine(m_unread.substr(0, end));
            m_unread.resize(std::min(m_unread.size(), mostOutputKept));
        }
    }

    void readLine(const std::string& line) {
        const std::size_t tab = line.find('\t');
        if (!line.starts_with(report::mark) || tab == line.npos) {
            m_driversLastLine = line.empty() ? m_driversLastLine : line;
            return;
        }
        const std::string key = line.substr(1, tab - 1);
        const std::string text = line.substr(tab + 1);
        if (key == report::stage) {
            m_stage = text;
            m_stageStart = Clock::now();
        } else if (key == report::library) {
            m_diagnosis.library = text;
        } else if (key == report::limit) {
            m_diagnosis.limit = text;
        } else if (key == report::crashedIn) {
            m_crashedIn = text;
        } else if (key == report::unloadable || key == report::failure) {
            m_diagnosis.problem = text;
            m_diagnosis.harmless = key == report::unloadable;
        } else {
            m_diagnosis.facts.emplace_back(key, text);
        }
    }

    bool heapIsCorrupt(const launch::ExitStatus& status) const {
        const auto said = [&](const char* word) {
            return m_driversLastLine.find(word) != std::string::npos;
        };
        return status.signal == SIGABRT &&
               (said("alloc") || said("free()") || said("corrupt") || said("munmap_chunk")) &&
               !said("bad_alloc");
    }

    void judge(const std::optional<launch::ExitStatus>& status, Seconds limit) {
        std::string& problem = m_diagnosis.problem;
        const Driver& driver = m_diagnosis.driver;
        if (!status)
            problem = fmt::format("hangs while {}: no answer in {} s", m_stage, limit.count());
        else if (heapIsCorrupt(*status))
            problem =
                fmt::format("corrupts the heap, as seen while {}: {}", m_stage, m_driversLastLine);
        else if (status->signal != 0)
            problem =
                fmt::format("crashes while {}: {}{}", m_stage, launch::signalName(status->signal),
                            m_crashedIn.empty() ? "" : " in " + m_crashedIn);
        else if (problem.empty() && (m_stage != report::exiting || status->code != 0))
            problem =
                fmt::format("exits the process while {}, with status {}", m_stage, status->code);
        if (m_diagnosis.library.empty())
            m_diagnosis.library =
                driver.listedInFile ? "the library of " + driver.listing : "the driver";
        m_diagnosis.remedy =
            trimmed(driver.library) != driver.library
                ? "The name has spaces or a CR around it, which the loader keeps. Take them out "
                  "of " +
                      driver.listing + '.'
                : fmt::format("Update or reinstall the driver's package, or {} {}.{}",
                              driver.listedInFile ? "remove" : "choose another for", driver.listing,
                              status ? "" : " If it is only slow, raise --probe-timeout.");
    }

    Runtime& m_runtime;
    Diagnosis m_diagnosis;
    os::Descriptor m_socket;
    pid_t m_pid = 0;
    bool m_ended = false;
    std::string m_unread;
    std::string m_stage = "starting";
    Clock::time_point m_stageStart = Clock::now();
    std::string m_driversLastLine;
    std::string m_crashedIn;
};

} // namespace

std::vector<Diagnosis> probe(Runtime& runtime, const std::vector<Driver>& drivers, Depth depth) {
    std::list<DriverCheck> probes;
    for (const Driver& driver : drivers)
        probes.emplace_back(runtime, driver, depth);
    while (std::count_if(probes.begin(), probes.end(),
                         [](DriverCheck& one) { return !one.ended(); }) > 0) {
        if (const auto stop = runtime.signals.waitForStop(std::chrono::milliseconds(2)))
            throw Error(Fault::Interrupted, "interrupted by {}.", launch::signalName(stop->number));
    }
    std::vector<Diagnosis> diagnoses;
    for (const DriverCheck& one : probes)
        diagnoses.push_back(one.diagnosis());
    return diagnoses;
}

} // namespace stillframe::server::doctor
