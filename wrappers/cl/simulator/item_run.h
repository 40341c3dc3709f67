// One work-item's run, from the dispatch's start. It goes first in its group, and the others run
// only while it waits at a barrier, so what it sees of them is just what a barrier promises. No
// other group runs. The main thread; one at a time.
#pragma once

#include "wrappers/cl/simulator/group.h"

namespace stillframe::cl {

// Throws BadRequest if the range has no such item.
Index3 groupOf(const protocol::DispatchInfo& info, const Index3& globalId);

class ItemRun {
public:
    // It stands at the item's first statement.
    ItemRun(Machine& machine, const Index3& globalId);

    Group& group() { return m_group; }
    Item& item() { return m_item; }
    // One instruction. After its last, the rest of the group runs to its end.
    void advance();
    // How often the item has been where it is now.
    std::uint64_t earlierVisits() { return m_visits[m_item.whereabouts()]; }

private:
    Definedness m_definedness;
    Group m_group;
    Item& m_item;

    std::unordered_map<std::uint64_t, std::uint64_t> m_visits;
};

} // namespace stillframe::cl
