#include "wrappers/cl/simulator/checks.h"

#include "player/player_loop.h"
#include "wrappers/cl/simulator/checker.h"

#include <bit>
#include <fmt/core.h>
#include <iostream>
#include <set>
#include <sstream>

namespace stillframe::cl {
namespace {

using protocol::KernelFinding;
using Kind = Findings::Kind;

// A sample is bounded by instructions rather than by time, so that it is the same on any machine.
constexpr std::uint64_t itemsInSample = 1U << 14;
constexpr std::uint64_t fewestGroupsInSample = 4;
constexpr std::uint64_t stepsInSample = 20'000'000;
constexpr std::uint64_t mostStepsInSample = 100'000'000;
constexpr std::size_t mostPrinted = 1U << 16;

// The ends and corners first, where bounds are overrun; then pairs of neighbours, which may race.
std::vector<std::uint64_t> chooseGroups(const Index3& counts, std::uint64_t most) {
    const std::uint64_t total = counts.product();
    std::vector<std::uint64_t> chosen;
    std::set<std::uint64_t> taken;
    const auto add = [&](std::uint64_t position) {
        if (position < total && chosen.size() < most && taken.insert(position).second)
            chosen.push_back(position);
    };
    for (const std::uint64_t position :
         {std::uint64_t{0}, total - 1, std::uint64_t{1}, counts.at[0], counts.at[0] * counts.at[1]})
        add(position);
    for (unsigned corner = 0; corner < 8; ++corner)
        add(positionIn(counts,
                       {{(corner & 1) * (counts.at[0] - 1), (corner >> 1 & 1) * (counts.at[1] - 1),
                         (corner >> 2) * (counts.at[2] - 1)}}));
    add(total - 2);
    for (std::uint64_t stride = std::bit_floor(total);
         stride > 0 && chosen.size() < std::min(most, total); stride /= 2) {
        for (std::uint64_t position = stride; position < total && chosen.size() < most;
             position += stride) {
            add(position - 1);
            add(position);
        }
    }
    return chosen;
}

// A read that loses a race finds nothing there yet. That is the same fault.
std::vector<KernelFinding> withoutSymptoms(const std::vector<KernelFinding>& findings) {
    const auto variableOf = [](const protocol::Witness& one) {
        return one.action.substr(0, one.action.find('['));
    };
    std::vector<KernelFinding> causes;
    for (const KernelFinding& finding : findings) {
        const protocol::Witness& read = finding.witnesses.front();
        const auto explains = [&](const KernelFinding& other) {
            return other.kind == Findings::nameOf(Kind::Race) &&
                   std::ranges::any_of(other.witnesses, [&](const auto& one) {
                       return one.place == read.place && variableOf(one) == variableOf(read);
                   });
        };
        if (finding.kind != Findings::nameOf(Kind::Uninitialised) ||
            std::ranges::none_of(findings, explains))
            causes.push_back(finding);
    }
    return causes;
}

// Empty if it has learnt something about the guesses, so that earlier races were judged wrongly.
std::optional<protocol::KernelReport> checkOnce(Machine& machine, SwapGuesses& guesses,
                                                std::uint64_t mostGroups) {
    machine.reset();
    std::ostringstream printed;
    std::streambuf* const silence = std::cout.rdbuf(printed.rdbuf());
    Checker checker(machine, guesses);
    protocol::KernelReport report{.totalGroups = machine.groupCounts().product()};
    const bool sample = mostGroups == 0;
    const std::vector<std::uint64_t> chosen = chooseGroups(
        machine.groupCounts(),
        sample ? std::max(itemsInSample / machine.info().group.product(), fewestGroupsInSample)
               : mostGroups);
    std::set<std::uint64_t> done;
    try {
        for (const std::uint64_t position : chosen) {
            if (sample &&
                checker.steps > stepsInSample * (done.size() < fewestGroupsInSample ? 2 : 1))
                break;
            player::reportProgress("Checking work-groups", done.size(), chosen.size());
            if (!checker.run(machine.groupAt(position), sample ? mostStepsInSample : UINT64_MAX)) {
                report.notes.push_back(
                    fmt::format("work-group ({}) was given up at line {}, after {} million "
                                "instructions in all. If it is "
                                "long rather than endless, name a number of groups to check.",
                                machine.groupAt(position).text(machine.info().dimensions),
                                checker.lastPlace.line, checker.steps / 1'000'000));
                break;
            }
            done.insert(position);
            if (guesses.changed())
                break;
        }
    } catch (const Unsupported& unsupported) {
        report.obstacles = unsupported.obstacles;
    }
    std::cout.rdbuf(silence);
    if (guesses.changed())
        return std::nullopt;
    report.printed = printed.str().substr(0, mostPrinted);
    report.findings = withoutSymptoms(checker.findings.list());
    report.checkedGroups = done.size();
    for (const std::uint64_t position :
         done.size() < report.totalGroups ? done : std::set<std::uint64_t>())
        report.groups.push_back(machine.groupAt(position));
    if (report.obstacles.empty() && report.notes.empty())
        checker.outputs.compare(done.size() == report.totalGroups, report);
    if (!done.empty() && done.size() < report.totalGroups)
        report.notes.emplace_back(
            "the other work-groups are not checked; ask for all of them to be sure.");
    return report;
}

} // namespace

protocol::KernelReport checkKernel(Machine& machine, std::uint64_t mostGroups) {
    for (SwapGuesses guesses(machine.code());; guesses.settle()) {
        if (std::optional<protocol::KernelReport> report = checkOnce(machine, guesses, mostGroups))
            return std::move(*report);
    }
}

} // namespace stillframe::cl
