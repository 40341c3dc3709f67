#include "server/analysis/advice.h"

#include <algorithm>
#include <map>
#include <set>

namespace stillframe::server::analysis {
namespace {

using protocol::Event;
using protocol::Finding;
using protocol::FindingGroup;

// So many are still read at a glance, and each says more than a summary would.
constexpr std::size_t fewFindings = 4;

// A scene draws much that is out of sight. That is suspect only if it is rare, or if hardly
// anything is in sight.
void excuseHiddenDraws(std::vector<Finding>& findings, const std::vector<Event>& events) {
    std::set<std::uint32_t> hidden;
    for (const Finding& finding : findings)
        if (finding.kind == "wrote-nothing")
            hidden.insert(finding.draw);
    std::map<std::uint32_t, std::uint64_t> setUpOf;
    std::map<std::uint64_t, std::pair<std::size_t, std::size_t>> seenAndAll; // by set-up
    for (const Event& event : events) {
        if (event.kind != Event::Kind::Draw)
            continue;
        auto& [seen, all] = seenAndAll[setUpOf[event.draw] = event.hash];
        seen += hidden.contains(event.draw) ? 0 : 1;
        ++all;
    }
    // A clear is always seen, so one draw in sight proves nothing.
    const auto showsEnough = [](std::size_t seen, std::size_t all) {
        return seen > 1 && seen * 10 >= all;
    };
    if (std::size_t(std::ranges::count(findings, true, &Finding::mayBeOrdinary)) <= fewFindings ||
        !showsEnough(setUpOf.size() - std::min(hidden.size(), setUpOf.size()), setUpOf.size()))
        return;
    for (Finding& finding : findings) {
        // Anything may lie behind a wall or beside the view. Culling and the other tests come from
        // a draw's own set-up, so that must be seen to work.
        const bool byPlace = finding.cause == "depth" || finding.cause == "off-screen" ||
                             finding.cause == "degenerate";
        if (finding.mayBeOrdinary && (byPlace || seenAndAll[setUpOf[finding.draw]].first != 0))
            finding.severity = Finding::Severity::Note;
    }
}

// Within a severity: what may spoil the picture, then what costs time, then the commonplace.
int weightOf(const Finding& finding) {
    if (finding.kind == "redundant-state")
        return 3;
    if (finding.mayBeOrdinary && finding.severity == Finding::Severity::Note)
        return 2;
    return finding.kind == "stall" ? 1 : 0;
}

} // namespace

std::vector<FindingGroup> rankFindings(std::vector<Finding> findings,
                                       const std::vector<Event>& events) {
    excuseHiddenDraws(findings, events);
    std::ranges::stable_sort(findings, {}, &Finding::draw);
    std::map<std::tuple<Finding::Severity, std::string, std::string, std::string>, FindingGroup>
        alike;
    for (const Finding& one : findings)
        alike[{one.severity, one.kind, one.cause, one.subject}].push_back(one);
    std::vector<FindingGroup> groups;
    for (auto& [key, group] : alike) {
        if (group.size() > fewFindings)
            groups.push_back(std::move(group));
        else
            for (Finding& finding : group)
                groups.push_back({std::move(finding)});
    }
    std::ranges::stable_sort(groups, {}, [](const FindingGroup& group) {
        return std::tuple(group[0].severity, weightOf(group[0]), group[0].draw);
    });
    return groups;
}

} // namespace stillframe::server::analysis
