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
    // The call is part of it, since a clear has the hash of whatever program is bound.
    using SetUp = std::pair<std::uint64_t, std::string>;
    std::map<std::uint32_t, SetUp> setUpOf;
    std::set<SetUp> working;
    std::size_t inSight = 0;
    for (const Event& event : events) {
        if (event.kind != Event::Kind::Draw)
            continue;
        setUpOf[event.draw] = {event.hash, event.call};
        if (!hidden.contains(event.draw)) {
            working.insert(setUpOf[event.draw]);
            ++inSight;
        }
    }
    // A clear is always in sight, so one such draw proves nothing.
    if (std::size_t(std::ranges::count(findings, true, &Finding::mayBeOrdinary)) <= fewFindings ||
        inSight <= 1 || inSight * 10 < setUpOf.size())
        return;
    for (Finding& finding : findings) {
        // Anything may lie behind a wall or beside the view. Culling and the other tests come from
        // a draw's own set-up, so that must be seen to work.
        const bool byPlace = finding.cause == "depth" || finding.cause == "off-screen" ||
                             finding.cause == "degenerate";
        if (finding.mayBeOrdinary && (byPlace || working.contains(setUpOf[finding.draw])))
            finding.severity = Finding::Severity::Note;
    }
}

bool isOrdinary(const Finding& finding) {
    return finding.mayBeOrdinary && finding.severity == Finding::Severity::Note;
}

// Within a severity: what may spoil the picture, then what costs time, then the commonplace.
int weightOf(const Finding& finding) {
    if (finding.kind == "redundant-state")
        return 3;
    if (isOrdinary(finding))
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
        if (group.size() > fewFindings || isOrdinary(group[0]))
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
