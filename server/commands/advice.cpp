// `advice`: what looks wrong or wasteful in a saved frame.
#include "server/analysis/advice.h"

#include "base/text.h"
#include "server/commands/commands.h"
#include "server/support/words.h"

#include <array>
#include <fmt/core.h>

namespace stillframe::server::commands {
namespace {

using protocol::Finding;
using protocol::FindingGroup;

constexpr std::size_t mostRangesShown = 8;

std::string placeOf(const FindingGroup& group) {
    if (group.size() == 1)
        return group[0].draw == 0 ? "in the frame" : fmt::format("at draw {}", group[0].draw);
    std::vector<std::string> ranges = protocol::drawRanges(group);
    const bool cut = ranges.size() > mostRangesShown;
    ranges.resize(std::min(ranges.size(), mostRangesShown));
    return fmt::format("{} times, at draws {}{}; the first", group.size(), join(ranges),
                       cut ? " and more" : "");
}

void printGroups(const std::vector<FindingGroup>& groups) {
    std::array<std::size_t, 3> counts{};
    for (const FindingGroup& group : groups) {
        const Finding& first = group[0];
        counts.at(std::size_t(first.severity)) += group.size();
        fmt::print("{}: {}{} {}:\n  {}\n", nameOf(first.severity), first.kind,
                   first.cause.empty() ? "" : " (" + base::printableLine(first.cause) + ')',
                   placeOf(group), base::printableLine(first.text));
    }
    if (groups.empty())
        fmt::print("No findings.\n");
    else
        fmt::print("\n{}, {}, {}.\n", counted(counts[0], "error"), counted(counts[1], "warning"),
                   counted(counts[2], "note"));
}

} // namespace

int advice(Runtime& runtime, const Options& options) {
    Terminal terminal(runtime);
    server::replay::Capture capture(runtime, options.file, server::replay::Capture::File::Kept);
    capture.verify(terminal);
    warnIfUnfaithful(capture.checkFidelity(0, terminal));
    const std::vector<FindingGroup> groups = analysis::rankFindings(
        capture.ask(protocol::GetAdvice{}, terminal), capture.events(terminal));
    if (options.json)
        fmt::print("{}", protocol::adviceJson(groups));
    else
        printGroups(groups);
    return !groups.empty() && groups[0][0].severity == Finding::Severity::Error ? 1 : 0;
}

} // namespace stillframe::server::commands
