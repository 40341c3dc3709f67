// `frames -- PROGRAM`: how long each of a program's frames takes.
#include "base/text.h"
#include "server/commands/commands.h"
#include "server/commands/run_report.h"
#include "server/commands/watched_program.h"
#include "server/support/words.h"
#include <algorithm>

namespace stillframe::server::commands {
namespace {

using debuggee::Debuggee;
using protocol::FrameTime;

struct Timed {
    std::shared_ptr<Debuggee> target;
    std::vector<FrameTime> frames;
};

// Often, since a wrapper keeps only its last frames.
void collect(debuggee::ProcessTable& processes, std::vector<Timed>& all) {
    for (const auto& target : processes.all())
        if (std::ranges::count(all, target, &Timed::target) == 0)
            all.push_back({target});
    for (auto& [target, frames] : all)
        std::ranges::copy(target->frameTimes(frames.empty() ? 0 : frames.back().frame),
                          std::back_inserter(frames));
    std::erase_if(all, [](const Timed& one) {
        return one.frames.empty() && !one.target->state().attached();
    });
}

void printSummary(const Timed& timed, std::size_t most) {
    const std::optional<protocol::TimeSummary> summary = protocol::summarise(timed.frames);
    if (!summary)
        return;
    fmt::print("\n{}: {}\n", base::printableLine(timed.target->title()),
               counted(timed.frames.size(), "frame"));
    fmt::print("  median           {:10.3f} ms\n  95th percentile  {:10.3f} ms\n"
               "  99th percentile  {:10.3f} ms\n  worst            {:10.3f} ms\n",
               summary->median, summary->percentile95, summary->percentile99,
               summary->worst.milliseconds);
    std::vector<FrameTime> slowest(std::min(most, timed.frames.size()));
    std::ranges::partial_sort_copy(timed.frames, slowest, std::greater(), &FrameTime::milliseconds,
                                   &FrameTime::milliseconds);
    fmt::print("The slowest frames:\n");
    for (const auto& [frame, time] : slowest)
        fmt::print("  frame {:<10} {:10.3f} ms{}\n", frame, time,
                   frame == 1 ? ", with the program's start" : "");
    if (timed.frames.back().frame != timed.frames.size())
        tell("warning: {} came too quickly to be read, and are left out.",
             counted(timed.frames.back().frame - timed.frames.size(), "frame"));
}

} // namespace

int timeFrames(Runtime& runtime, const Options& options) {
    constexpr std::chrono::milliseconds betweenLooks{20};
    RunReport table(options.output);
    debuggee::CaptureStore store(runtime);
    debuggee::ProcessTable processes;
    WatchedProgram program(runtime, options, processes, store);
    std::vector<Timed> all;
    std::optional<os::ExitStatus> status;
    while (!(status = program.finished()) && !runtime.signals.waitForStop(betweenLooks))
        collect(processes, all);
    const bool failed = status && status->shellCode() != 0;
    if (!status)
        status = program.end(WatchedProgram::Link::KeptOpen);
    collect(processes, all);

    const int code = status ? status->shellCode() : 1;
    if (failed)
        tell("{} {}.", program.name(), status->describe());
    if (all.empty()) {
        const auto targets = processes.all();
        tell("{} ended no frame. {}.", program.name(),
             targets.empty() ? "Check that it runs by itself, and uses " + program.apiNames()
                             : debuggee::suggestFrameEnd(targets.back()->state().status, true));
        return std::max(code, 1);
    }
    if (failed)
        table.spareEarlierFile();
    table.save([&](const RunReport::Sink& sink) {
        sink("Frame,Time,PID,API\n");
        for (const auto& [target, frames] : all)
            for (const auto& [frame, time] : frames)
                sink(fmt::format("{},{:.3f},{},{}\n", frame, time, target->facts().pid,
                                 target->api()));
    });
    for (const Timed& timed : all)
        printSummary(timed, options.top);
    return code;
}

} // namespace stillframe::server::commands
