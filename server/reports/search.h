// The search for the largest cut of a capture's steps that keeps something true. It knows neither
// an API nor what that is. One thread at a time.
#pragma once

#include "protocol/data/steps.h"

#include <functional>
#include <set>

namespace stillframe::server::reports {

// Offers `remove` ever smaller stretches of `count` items, the last first, and none that it has
// taken. It gives up once more than `mostNeeded` of one size have been refused. Returns the rest.
std::vector<protocol::Interval> bisect(std::size_t count,
                                       const std::function<bool(protocol::Interval)>& remove,
                                       std::size_t mostNeeded = SIZE_MAX);

// What is known beforehand. A wrong guess costs only tries.
struct Leads {
    std::uint32_t lastDraw = 0;     // it must stay, and those after it are of no account; or 0
    std::set<std::uint32_t> needed; // of the draws of their passes, only these
    std::uint8_t startByte = 0x3C;  // unlike what is kept, and harmless in any format
};

class Search {
public:
    // Each cut that it accepts is the best so far. It may throw, which ends the search.
    using Trial = std::function<bool(const protocol::Cut&, const std::vector<bool>& kept)>;
    using Stage = std::function<void(std::string_view)>;

    // The trial has accepted `start`.
    Search(const protocol::StepList& list, protocol::Cut start, Leads leads, Trial trial);

    void run(const Stage& announce);

private:
    using Steps = std::vector<protocol::StepId>;
    using Choice = std::function<bool(const protocol::Step&)>;

    bool accept(const protocol::Cut& cut);
    bool tryWithout(const Steps& steps);
    Steps left(const Choice& chosen) const;
    void removeGroups(const std::vector<Steps>& groups);
    void removeBy(std::uint32_t protocol::Step::*number);
    void removeEach(const Steps& steps);
    bool removeOneByOne();
    Steps overwrittenState() const;
    void followLeads();

    // shrinking.cpp
    void narrowDraws();
    void flattenTargets();
    void flattenData();
    void flattenInPart(const protocol::StepData& data);
    bool tryFlattening(const std::vector<protocol::Flattening>& changes);

    const protocol::StepList& m_list;
    protocol::Cut m_cut;
    std::vector<bool> m_kept;
    Leads m_leads;
    Trial m_trial;
};

} // namespace stillframe::server::reports
