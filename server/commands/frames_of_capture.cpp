// `frames FILE.sfc`: a capture's frames, and where the slowest one's time went in the program.
#include "base/text.h"
#include "protocol/forms/frame_forms.h"
#include "server/commands/commands.h"
#include "server/replay/capture.h"
#include "server/support/words.h"
#include <algorithm>
#include <fmt/core.h>

namespace stillframe::server::commands {
namespace {

using base::printableLine;
using protocol::ListedFrame;
using protocol::TimeSpentOn;

void printList(const std::vector<ListedFrame>& frames) {
    fmt::print("{:>8} {:>10} {:>8} {:>7}  {}\n", "frame", "ms", "calls", "draws", "their numbers");
    for (const ListedFrame& frame : frames) {
        const std::string remark = printableLine(remarkOn(frame));
        fmt::print("{:8} {:>10} {:8} {:7}  {}{}{}\n", frame.number,
                   frame.milliseconds ? fmt::format("{:.3f}", *frame.milliseconds) : "-",
                   frame.calls, frame.draws,
                   frame.draws == 0 ? "-"
                                    : fmt::format("{}-{}", frame.drawsBefore + 1, frame.lastDraw()),
                   remark.empty() ? "" : "  ", remark);
    }
}

// The first frame holds the program's start, and an alarm may have been armed after a slower one.
const ListedFrame& slowestOf(const std::vector<ListedFrame>& frames) {
    return *std::ranges::max_element(frames, {}, [&](const ListedFrame& frame) {
        return std::tuple(frame.alarm == protocol::Alarm::Slow, frame.milliseconds.has_value(),
                          frame.number != 1, frame.milliseconds);
    });
}

void printPlaces(const char* title, const std::vector<TimeSpentOn>& places, double whole,
                 std::size_t most) {
    constexpr std::size_t mostStackLines = 8;
    constexpr double leastShare = 0.01;
    if (!places.empty())
        fmt::print("\n{}:\n", title);
    for (const TimeSpentOn& place : std::span(places).first(std::min(most, places.size()))) {
        if (place.milliseconds < leastShare * whole && &place != places.data())
            break;
        fmt::print("{:10.3f} ms {:5.1f}%  {}\n", place.milliseconds,
                   100 * place.milliseconds / whole, printableLine(textOf(place)));
        for (const std::string& line :
             std::span(place.stack).first(std::min(mostStackLines, place.stack.size())))
            fmt::print("{:24}at {}\n", "", printableLine(line));
    }
}

} // namespace

int listFrames(Runtime& runtime, const Options& options) {
    using server::replay::Capture;
    Terminal terminal(runtime);
    Capture capture(runtime, options.file, Capture::File::Kept);
    capture.verify(terminal);
    capture.frame(options.frame);
    const std::vector<ListedFrame>& frames = capture.listedFrames(terminal);
    printList(frames);
    const ListedFrame& frame =
        options.frame != 0 ? capture.listedFrame(options.frame, terminal) : slowestOf(frames);
    if (!frame.milliseconds && options.frame == 0)
        return 0;
    const protocol::TimeSpent spent =
        capture.ask(protocol::GetTimeSpent{{}, frame.number}, terminal);
    fmt::print("\nFrame {} took {:.3f} ms in the program.\n", spent.frame, spent.milliseconds);
    printPlaces("Where its time went", spent.places, spent.milliseconds, options.top);
    printPlaces("By kind", spent.kinds, spent.milliseconds, SIZE_MAX);
    printPlaces("Meanwhile, on other threads", spent.otherThreads, spent.milliseconds, options.top);
    return 0;
}

} // namespace stillframe::server::commands
