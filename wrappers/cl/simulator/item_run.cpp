#include "wrappers/cl/simulator/item_run.h"

#include "player/player_loop.h"

#include <fmt/core.h>

namespace stillframe::cl {
namespace {

constexpr std::uint64_t mostStepsToBarrier = 50'000'000;

} // namespace

Index3 groupOf(const protocol::DispatchInfo& info, const Index3& globalId) {
    Index3 group;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::uint64_t along = globalId.at[axis] - info.offset.at[axis];
        if (along >= info.global.at[axis])
            throw player::BadRequest("the range has no work-item " + globalId.text(3) + '.');
        group.at[axis] = along / info.group.at[axis];
    }
    return group;
}

ItemRun::ItemRun(Machine& machine, const Index3& globalId)
    : m_definedness(machine, nullptr),
      m_group(machine, m_definedness, groupOf(machine.info(), globalId)),
      m_item(*std::ranges::find(m_group.items(), globalId, &Item::global)) {
    machine.reset();
    while (m_item.next && !m_item.atStatement())
        advance();
}

void ItemRun::advance() {
    ++m_visits[m_item.whereabouts()];
    m_group.step(m_item);
    while (!m_item.ready()) {
        for (Item& other : m_group.items()) {
            for (const std::uint64_t start = other.steps; other.ready(); m_group.step(other)) {
                if (other.steps - start > mostStepsToBarrier)
                    throw player::BadRequest(
                        fmt::format("work-item ({}) of the same group does not get past line {}. "
                                    "Debug that one.",
                                    other.global.text(m_group.machine().info().dimensions),
                                    other.next->place.line));
            }
        }
        if (!m_group.passBarrier())
            return;
    }
}

} // namespace stillframe::cl
