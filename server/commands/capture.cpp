// `capture`: saves one frame of a program, with no web server.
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

class CaptureWait {
public:
    CaptureWait(Runtime& runtime, const Options& options)
        : m_runtime(runtime), m_options(options), m_terminal(runtime),
          m_store(runtime, options.output, options.onTrigger),
          m_program(runtime, options, m_processes, m_store), m_stall(runtime.timeouts.target) {}

    protocol::CaptureInfo awaitCapture() {
        for (;; m_terminal.pause(betweenLooks)) {
            // In this order, as a capture can become whole just before the program ends.
            const auto status = m_program.finished();
            if (const auto saved = m_store.saved())
                return saved->info();
            if (status)
                throw Error(Fault::Failed, "{}", explainEarlyEnd(*status));
            if (m_options.onTrigger ||
                (m_options.after && Clock::now() - m_start < *m_options.after))
                continue;
            if (m_options.after)
                planNextFrame();
            if (Clock::now() >= m_nextQuestion)
                checkProgress();
        }
    }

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
    void planNextFrame() {
        for (const auto& target : m_processes.listed()) {
            if (m_planned.insert(target).second)
                target->plan({.hold = !m_options.keepRunning}, m_terminal);
        }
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
        } else if (!m_options.onTrigger) {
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
    Clock::time_point m_start = Clock::now();
    Clock::time_point m_nextQuestion;
};

} // namespace

int capture(Runtime& runtime, const Options& options) {
    CaptureWait wait(runtime, options);
    const protocol::CaptureInfo info = wait.awaitCapture();
    tell("saved frame {} in {}.", info.frame, options.output);
    for (const std::string& warning : info.warnings)
        tell("warning: {}", warning);
    if (options.keepRunning)
        wait.letFinish();
    return 0;
}

} // namespace stillframe::server::commands
