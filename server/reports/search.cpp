#include "server/reports/search.h"

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

namespace stillframe::server::reports {
namespace {

using protocol::Interval;
using protocol::Step;
using protocol::StepId;

bool isWork(const Step& step) {
    return step.kind == Step::Kind::Draw || step.kind == Step::Kind::Transfer;
}

} // namespace

std::vector<Interval> bisect(std::size_t count, const std::function<bool(Interval)>& remove,
                             std::size_t mostNeeded) {
    if (count == 0 || remove({0, count}))
        return {};
    std::vector<Interval> needed{{0, count}};
    // A round for each size, so that most is gained early.
    for (bool goesOn = count > 1; goesOn && needed.size() <= mostNeeded;) {
        goesOn = false;
        for (const Interval whole : std::exchange(needed, {})) {
            const std::uint64_t middle = whole.begin + whole.size() / 2;
            const Interval first{whole.begin, middle};
            const Interval second{middle, whole.end};
            if (whole.size() == 1)
                needed.push_back(whole);
            else if (remove(second))
                needed.push_back(first);
            else if (remove(first))
                needed.push_back(second);
            else
                needed.insert(needed.end(), {second, first});
            goesOn |= whole.size() > 2;
        }
    }
    std::ranges::reverse(needed);
    return needed;
}

Search::Search(const protocol::StepList& list, protocol::Cut start, Leads leads, Trial trial)
    : m_list(list), m_cut(std::move(start)), m_kept(keptSteps(list, m_cut)),
      m_leads(std::move(leads)), m_trial(std::move(trial)) {
    m_cut.removed.resize(list.steps.size());
}

bool Search::accept(const protocol::Cut& cut) {
    if (!m_trial(cut, m_kept))
        return false;
    m_cut = cut;
    return true;
}

bool Search::tryWithout(const Steps& steps) {
    protocol::Cut cut = m_cut;
    for (const StepId step : steps)
        cut.removed[step] = 1;
    std::vector<bool> kept = keptSteps(m_list, cut);
    if (kept != m_kept && !m_trial(cut, kept))
        return false;
    // One that another needs is to be tried by itself, once that has gone.
    for (const StepId step : steps)
        cut.removed[step] = kept[step] ? 0 : 1;
    m_cut = std::move(cut);
    m_kept = std::move(kept);
    return true;
}

Search::Steps Search::left(const Choice& chosen) const {
    Steps steps;
    for (StepId at = 0; at < m_list.steps.size(); ++at)
        if (const Step& step = m_list.steps[at];
            m_kept[at] && chosen(step) && (step.draw == 0 || step.draw != m_leads.lastDraw))
            steps.push_back(at);
    return steps;
}

void Search::removeGroups(const std::vector<Steps>& groups) {
    bisect(groups.size(), [&](Interval some) {
        Steps steps;
        for (const Steps& group : std::span(groups).subspan(some.begin, some.size()))
            steps.insert(steps.end(), group.begin(), group.end());
        return tryWithout(steps);
    });
}

void Search::removeBy(std::uint32_t Step::*number) {
    std::map<std::uint32_t, Steps> byNumber;
    for (const StepId step : left(isWork))
        if (m_list.steps[step].*number != 0)
            byNumber[m_list.steps[step].*number].push_back(step);
    std::vector<Steps> groups;
    groups.reserve(byNumber.size());
    for (auto& [each, steps] : byNumber)
        groups.push_back(std::move(steps));
    if (groups.size() > 1)
        removeGroups(groups);
}

void Search::removeEach(const Steps& steps) {
    bisect(steps.size(), [&](Interval some) {
        return tryWithout({steps.data() + some.begin, steps.data() + some.end});
    });
}

// One step's going may have made another needless. True if any went.
bool Search::removeOneByOne() {
    const std::vector<bool> before = m_kept;
    Steps steps = left([](const Step& step) { return step.kind > Step::Kind::Fixed; });
    std::ranges::reverse(steps);
    for (const StepId step : steps)
        tryWithout({step});
    return m_kept != before;
}

Search::Steps Search::overwrittenState() const {
    Steps steps;
    std::vector<bool> selects(m_list.steps.size());
    std::unordered_set<std::uint64_t> overwritten;
    bool isRead = false;
    for (auto at = StepId(m_list.steps.size()); at-- > 0;) {
        const Step& step = m_list.steps[at];
        if (!m_kept[at])
            continue;
        if (step.readsState()) {
            overwritten.clear();
            isRead = true;
        } else if (step.kind == Step::Kind::State && !selects[at] &&
                   (!isRead || overwritten.contains(step.slot))) {
            steps.push_back(at);
            continue;
        } else if (step.slot != 0 && !step.addsToSlot) {
            overwritten.insert(step.slot);
        }
        for (const StepId selector : step.selectors)
            selects[selector] = true;
    }
    std::ranges::reverse(steps);
    return steps;
}

void Search::followLeads() {
    std::set<std::uint32_t> passes;
    std::optional<StepId> last;
    for (StepId at = 0; at < m_list.steps.size(); ++at) {
        const Step& step = m_list.steps[at];
        if (step.draw != 0 && m_leads.needed.contains(step.draw))
            passes.insert(step.pass);
        if (step.draw != 0 && step.draw == m_leads.lastDraw)
            last = at;
    }
    const auto comesLater = [&](const Step& step) {
        return isWork(step) && last && &step > &m_list.steps[*last];
    };
    const auto missesIt = [&](const Step& step) {
        return step.draw != 0 && passes.contains(step.pass) && !m_leads.needed.contains(step.draw);
    };
    removeGroups({left(missesIt), left(comesLater)});
}

void Search::run(const Stage& announce) {
    const auto ofKind = [&](Step::Kind kind) {
        return left([kind](const Step& step) { return step.kind == kind; });
    };
    // Or else what the frame before left there could stand in for this one's work.
    announce("earlier pictures");
    flattenTargets();
    announce("frames");
    followLeads();
    removeBy(&Step::frame);
    announce("passes");
    removeBy(&Step::pass);
    announce("draws");
    removeEach(left(isWork));
    announce("state");
    removeEach(left([](const Step& step) { return step.savesState; }));
    removeEach(overwrittenState());
    removeEach(ofKind(Step::Kind::State));
    announce("objects");
    removeEach(ofKind(Step::Kind::Object));
    announce("ranges and instances");
    narrowDraws();
    announce("single calls");
    while (removeOneByOne()) {
    }
    announce("buffers and textures");
    flattenData();
}

} // namespace stillframe::server::reports
