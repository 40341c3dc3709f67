// The commands of `stillframe` (docs/commands.md). Each runs on the main thread and returns the
// exit status, or throws.
#pragma once

#include "protocol/forms/json.h"
#include "protocol/link/target_messages.h"
#include "server/analysis/tolerance.h"
#include "server/debuggee/journal.h"
#include "server/http/access.h"
#include "server/launch/program.h"
#include "server/replay/capture.h"

namespace stillframe::server::commands {

using protocol::Json;

struct Options {
    launch::ProgramLine program;
    std::string file; // the capture to read
    std::string output;
    http::Access access;
    bool allowLaunch = false;
    bool serveOutput = false;
    protocol::Welcome welcome; // the frame rule, and the capture to plan from the start

    std::optional<Seconds> after;
    bool onTrigger = false;
    bool keepRunning = false;
    Seconds killAfter{}; // once a program has been asked to end; 0 to wait for it

    std::uint64_t frame = 0; // of a capture, by its number in the program; 0 if none is chosen
    std::optional<std::uint32_t> draw;
    std::uint64_t repeat = 1;
    std::string difference;
    analysis::Tolerance tolerance;

    std::optional<double> budget; // milliseconds
    std::string baseline;         // the capture that it must not be slower than
    std::string counters = "Portable";
    std::optional<std::pair<std::uint64_t, std::uint64_t>> drawRange;
    std::uint32_t timingRepeats = 5;
    std::size_t top = 10;
    bool json = false;

    std::string otherFile; // the capture to compare with
    std::uint64_t otherFrame = 0;
    std::vector<std::string> devices; // none, or one for each side

    // What a reduction keeps: just one of these.
    std::optional<std::pair<std::uint32_t, std::uint32_t>> keptPixel;
    bool keepsCrash = false;
    std::string test;
    bool strips = false;
    std::optional<Seconds> timeLimit;

    debuggee::Journals::Keep keepJournals = debuggee::Journals::Keep::WhileKnown;
    std::string timeline;
    std::string callLog;
    std::uint64_t groups = 0; // to check; 0 for a sample
};

int run(Runtime& runtime, const Options& options);
int serve(Runtime& runtime, const Options& options);
int open(Runtime& runtime, const Options& options);
int capture(Runtime& runtime, const Options& options);
int replay(Runtime& runtime, const Options& options);
int profile(Runtime& runtime, const Options& options);
int advice(Runtime& runtime, const Options& options);
int diff(Runtime& runtime, const Options& options);
int reduce(Runtime& runtime, const Options& options);
int exportFrame(Runtime& runtime, const Options& options);
int timeFrames(Runtime& runtime, const Options& options);
int listFrames(Runtime& runtime, const Options& options);
int doctor(Runtime& runtime, const Options& options);

// Says on standard error how the replays differ from the program's frames. Each line starts with
// the label.
void warnIfUnfaithful(const std::vector<protocol::Fidelity>& ofFrames, std::string_view label = "");

// The user at the command line, who leaves by sending a signal.
class Terminal : public Caller {
public:
    explicit Terminal(Runtime& runtime) : m_signals(runtime.signals) {}

    void checkPresent() override { pause({}); }
    // Once a command has taken a second, and only to a person.
    void report(const protocol::Progress& progress) override;
    // Sleeps, unless a signal comes.
    void pause(std::chrono::milliseconds time);

private:
    os::Signals& m_signals;
    Clock::time_point m_nextReport = Clock::now() + std::chrono::seconds(1);
};

} // namespace stillframe::server::commands
