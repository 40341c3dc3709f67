// `capture`: saves frames of a program, with no web server.
#include "server/commands/watched_program.h"
#include "server/support/error.h"
#include "server/support/log.h"
#include "server/support/words.h"

#include <set>

namespace stillframe::server::commands {
namespace {

using debuggee::Debuggee;
using protocol::CapturePlan;

constexpr std::chrono::milliseconds betweenLooks{5};
constexpr std::chrono::milliseconds betweenStatusQuestions{200};
constexpr std::chrono::seconds timeToExit{1};

protocol::TakePurpose purposeOf(const Options& options) {
    if (options.welcome.lookBack.frames != 0)
        return protocol::TakePurpose::LookBack;
    return options.onTrigger ? protocol::TakePurpose::Triggered : protocol::TakePurpose::Planned;
}

Options withoutLateStart(Options options) {
    if (options.after)
        options.welcome.lookBack = {};
    return options;
}

class CaptureWait {
public:
    CaptureWait(Runtime& runtime, const Options& options)
        : m_runtime(runtime), m_options(options), m_terminal(runtime),
          m_store(runtime, options.output, purposeOf(options)),
          m_program(runtime, withoutLateStart(options), m_processes, m_store),
          m_stall(runtime.timeouts.target) {}

    std::shared_ptr<server::replay::Capture> awaitCapture() {
        for (;; m_terminal.pause(betweenLooks)) {
            // In this order, as a capture can become whole just before the program ends.
            const auto status = m_program.finished();
            if (auto saved = m_store.saved())
                return saved;
            if (auto remains = saveRemains(status))
                return remains;
            if (status)
                throw Error(Fault::Failed, "{}", explainEarlyEnd(*status));
            if (m_options.after && Clock::now() - m_start < *m_options.after)
                continue;
            if (m_options.after)
                startLate();
            if (m_options.onTrigger || looksBack())
                continue;
            if (Clock::now() >= m_nextQuestion)
                checkProgress();
        }
    }

    bool endedEarly() const { return m_endedEarly; }

    void letFinish() {
        std::optional<os::ExitStatus> status;
        while (!(status = m_program.finished())) {
            if (m_runtime.signals.waitForStop(betweenLooks))
                return;
        }
        if (status->shellCode() != 0)
            tell("{} {}.", m_program.name(), status->describe());
    }

private:
    bool looksBack() const { return m_options.welcome.lookBack.frames != 0; }

    void startLate() {
        for (const auto& target : m_processes.listed()) {
            if (!m_planned.insert(target).second)
                continue;
            if (!looksBack())
                target->plan({.hold = !m_options.keepRunning}, m_terminal);
            else if (target->state().attached())
                target->changeLookBack([&](auto& rule) { rule = m_options.welcome.lookBack; });
        }
    }

    // A browser outlives the process that draws for it.
    std::shared_ptr<server::replay::Capture>
    saveRemains(const std::optional<os::ExitStatus>& status) {
        m_looksWithProcesses += m_processes.anyAttached() ? 1 : 0;
        if (!status && !m_deserted.stalled(m_looksWithProcesses))
            return nullptr;
        m_terminal.checkPresent(); // Ctrl-C ends the program too
        auto remains = m_store.saveRemains(status && status->shellCode() != 0);
        if ((m_endedEarly = remains != nullptr))
            tell("{} {} while it was recorded.", m_program.name(),
                 status ? status->describe() : "lost the process that draws");
        return remains;
    }

    void checkProgress() {
        m_nextQuestion = Clock::now() + betweenStatusQuestions;
        const auto targets = m_processes.all();
        std::uint64_t progress = 1 + targets.size(); // never 0, so the first look starts the timer
        for (const auto& target : targets) {
            const protocol::TargetStatus status = target->status(m_terminal);
            progress += status.frames + status.draws + target->state().bytesReceived;
            failIfRefused(*target);
        }
        if (!m_stall.stalled(progress))
            return;
        const Seconds waited = m_runtime.timeouts.target;
        if (targets.empty())
            throw Error(Fault::TimedOut,
                        "{} made no {} call within {} s. If it is only slow, raise --timeout.",
                        m_program.name(), m_program.apiNames(), waited.count());
        if (countsDraws())
            throw Error(Fault::TimedOut,
                        "{} drew nothing for {} s, after {}. Choose earlier draws, or raise "
                        "--timeout.",
                        m_program.name(), waited.count(), achieved());
        throw Error(Fault::TimedOut, "{}",
                    debuggee::explainNoFrame(m_program.name(), m_options.welcome.frameRule,
                                             furthest().status, waited, true));
    }

    // A process also gives up its capture as it exits, and then another may still make one.
    void failIfRefused(Debuggee& target) {
        for (StallTimer timer(timeToExit);; m_terminal.pause(betweenLooks)) {
            const Debuggee::State state = target.state();
            if (!state.planFailure || !state.attached() || state.saidGoodbye)
                return;
            if (timer.stalled())
                state.planFailure->raise();
        }
    }

    bool countsDraws() const {
        return m_options.welcome.plan && m_options.welcome.plan->kind == CapturePlan::Kind::Draws;
    }

    // The state of the process that got furthest.
    Debuggee::State furthest() {
        Debuggee::State best;
        for (const auto& target : m_processes.all()) {
            Debuggee::State state = target->state();
            if (count(state) >= count(best))
                best = std::move(state);
        }
        return best;
    }

    std::uint64_t count(const Debuggee::State& state) const {
        return countsDraws() ? state.status.draws : state.status.frames;
    }

    std::string achieved() {
        const Debuggee::State state = furthest();
        // A process that crashes does not say how far it came.
        const bool exact = state.saidGoodbye || state.attached();
        return (exact ? "" : "at least ") + counted(count(state), countsDraws() ? "draw" : "frame");
    }

    std::string explainEarlyEnd(const os::ExitStatus& status) {
        const std::string end = fmt::format("{} {}", m_program.name(), status.describe());
        if (m_processes.all().empty())
            return fmt::format(
                "{} before any {} call was seen, so nothing was captured. Check that "
                "it runs by itself, and that it uses that API.",
                end, m_program.apiNames());
        const Debuggee::State state = furthest();
        std::string wanted = "a capture was triggered";
        std::string remedy = "Trigger one while it runs, or use --frame.";
        if (const auto& plan = m_options.welcome.plan; plan && countsDraws()) {
            wanted = fmt::format("draw {}", plan->last);
            remedy = "Choose earlier draws.";
        } else if (const auto& rule = m_options.welcome.lookBack;
                   rule.onFlicker || rule.slowerThan > 0) {
            wanted = "any frame set off the alarm";
            remedy = rule.onFlicker
                         ? "If you saw a flicker, add --on-trigger and press F12 at the next."
                         : "`stillframe frames` shows how long its frames take.";
        } else if (!m_options.onTrigger && !looksBack()) {
            wanted = plan ? fmt::format("frame {} was whole", plan->first)
                          : fmt::format("a frame after {} s was whole",
                                        m_options.after.value_or(Seconds()).count());
            remedy = count(state) > 0 ? "Choose an earlier frame."
                                      : debuggee::suggestFrameEnd(state.status, true) + ".";
        }
        if (state.planFailure)
            return state.planFailure->message;
        return fmt::format("{} after {}: it ended before {}. {}", end, achieved(), wanted, remedy);
    }

    Runtime& m_runtime;
    const Options& m_options;
    Terminal m_terminal;
    debuggee::CaptureStore m_store;
    debuggee::ProcessTable m_processes;
    WatchedProgram m_program;
    // Weak, as a target that outlived the table would keep its program held.
    std::set<std::weak_ptr<Debuggee>, std::owner_less<>> m_planned;
    StallTimer m_stall;
    StallTimer m_deserted{2 * timeToExit};
    std::uint64_t m_looksWithProcesses = 0;
    bool m_endedEarly = false;
    Clock::time_point m_start = Clock::now();
    Clock::time_point m_nextQuestion;
};

} // namespace

int capture(Runtime& runtime, const Options& options) {
    CaptureWait wait(runtime, options);
    const std::shared_ptr<server::replay::Capture> saved = wait.awaitCapture();
    tell("saved {} in {}.", describeFrames(*saved), options.output);
    for (const std::string& warning : saved->info().warnings)
        tell("warning: {}", warning);
    if (options.welcome.lookBack.frames != 0) {
        fmt::print("frame {}\n",
                   wait.endedEarly() ? saved->frames().back().number : saved->mainFrame());
        std::fflush(stdout); // the program may run on for long
    }
    if (options.keepRunning && !wait.endedEarly())
        wait.letFinish();
    return wait.endedEarly() ? 1 : 0;
}

} // namespace stillframe::server::commands
