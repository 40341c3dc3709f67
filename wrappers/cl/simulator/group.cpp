#include "wrappers/cl/simulator/group.h"

#include "player/player_loop.h"
#include "wrappers/cl/simulator/compiler.h"
#include "wrappers/cl/simulator/oclgrind.h"

#include <fmt/core.h>
#include <llvm/IR/Instruction.h>

namespace stillframe::cl {
namespace {

using oclgrind::WorkItem;

constexpr std::uint64_t stepsBetweenReports = 1U << 14;
constexpr std::uint64_t stepsBetweenCleanings = 1U << 15;
constexpr std::uint64_t pathMultiplier = 0x9e3779b97f4a7c15;

Index3 toIndex(const oclgrind::Size3& size) {
    return {{size.x, size.y, size.z}};
}

// The interpreter keeps every result that an item has ever had, so a long loop would fill memory.
void dropOldResults(WorkItem& item) {
    oclgrind::MemoryPool fresh;
    for (oclgrind::TypedValue& value : item.m_values) {
        if (value.data != nullptr)
            value = fresh.clone(value);
    }
    for (auto& [instruction, value] : item.m_phiTemps)
        value = fresh.clone(value);
    std::swap(item.m_pool.m_blocks, fresh.m_blocks);
    item.m_pool.m_offset = fresh.m_offset;
}

bool hasZeroDivisor(const WorkItem& item, const llvm::Instruction& division) {
    const oclgrind::TypedValue divisor = item.getOperand(division.getOperand(1));
    for (unsigned lane = 0; lane < divisor.num; ++lane) {
        if (divisor.getUInt(lane) == 0)
            return true;
    }
    return false;
}

} // namespace

Group::Group(Machine& machine, Definedness& definedness, const Index3& id, Watcher* watcher)
    : m_machine(machine), m_definedness(definedness), m_id(id), m_watcher(watcher),
      m_regions(machine.regions()) {
    const protocol::DispatchInfo& info = machine.info();
    Index3 size;
    for (std::size_t axis = 0; axis < 3; ++axis)
        size.at[axis] =
            std::min(info.group.at[axis], info.global.at[axis] - id.at[axis] * info.group.at[axis]);
    definedness.beginGroup(*this, size.product());
    machine.listen(this, watcher);
    m_state = std::make_unique<oclgrind::WorkGroup>(
        &machine.invocation(), oclgrind::Size3(id.at[0], id.at[1], id.at[2]),
        oclgrind::Size3(size.at[0], size.at[1], size.at[2]));
    for (std::size_t position = 0; position < size.product(); ++position) {
        const Index3 local = pointIn(size, position);
        WorkItem* state = m_state->getWorkItem({local.at[0], local.at[1], local.at[2]});
        m_items.push_back({state, position, toIndex(state->getGlobalID()), local,
                           &machine.code().siteOf(state->getCurrentInstruction())});
    }
    for (Region& region : m_regions) {
        if (region.space == Space::Local)
            region.address = m_state->getLocalMemoryAddress(region.holder);
    }
}

Group::~Group() {
    m_machine.listen(nullptr, nullptr);
}

void Group::step(Item& item) {
    const Site& site = *item.next;
    m_actor = &item;
    m_site = &site;
    if (m_steps++ % stepsBetweenReports == 0)
        player::reportActivity(fmt::format("line {} of the kernel", site.place.line));
    if (++item.steps % stepsBetweenCleanings == 0)
        dropOldResults(*item.state);
    try {
        if (m_machine.svm().empty())
            item.state->step();
        else
            m_machine.svm().step(*item.state, *site.instruction);
        if (site.role == Site::Role::Division && m_watcher &&
            hasZeroDivisor(*item.state, *site.instruction))
            m_watcher->dividedByZero();
    } catch (const oclgrind::FatalError& error) {
        throw Unsupported{{{withFeature(error.what()), site.place}}};
    }
    const WorkItem::State state = item.state->getState();
    m_definedness.executed(item, site);
    if (m_watcher)
        m_watcher->executed(item, site);
    Item::Frame& frame = item.frames.back();
    if (site.stops || site.repeatsLine)
        frame.lastLine = site.repeatsLine ? protocol::SourceLine() : site.place;
    if (site.role == Site::Role::Call)
        item.frames.push_back({&site, {}, (frame.path + site.id) * pathMultiplier});
    else if (site.role == Site::Role::Return && item.frames.size() > 1)
        item.frames.pop_back();
    item.barrier = state == WorkItem::BARRIER ? &site : nullptr;
    item.next = state == WorkItem::FINISHED
                    ? nullptr
                    : &m_machine.code().siteOf(item.state->getCurrentInstruction());
}

bool Group::passBarrier() {
    const auto waiting = std::ranges::find_if(m_items, &Item::barrier);
    if (waiting == m_items.end())
        return false;
    m_actor = &*waiting;
    m_site = waiting->barrier;
    if (m_watcher)
        m_watcher->barrierReached();
    m_actsAsOne = true;
    m_state->clearBarrier();
    m_actsAsOne = false;
    for (Item& item : m_items)
        item.barrier = nullptr;
    return true;
}

void Group::accessed(const Access& access) {
    const bool valid = access.memory.isAddressValid(access.address, access.size);
    const bool inBounds = m_watcher ? m_watcher->accessed(access, valid) : valid;
    // Whatever a stray read finds, it is the same fault.
    m_definedness.accessed(access, access.writes ? valid : inBounds);
}

void Group::allocatedUnset(const oclgrind::Memory& memory, std::size_t buffer, std::size_t size) {
    m_definedness.allocated(memory, buffer, size);
}

const oclgrind::Memory& Group::memoryOf(const Item& item, Space space) const {
    return space == Space::Private ? *item.state->getPrivateMemory()
           : space == Space::Local ? *m_state->getLocalMemory()
                                   : m_machine.globalMemory();
}

std::optional<Value> Group::read(const Item& item, const Type& type, Space space,
                                 std::uint64_t address) const {
    const oclgrind::Memory& memory = memoryOf(item, space);
    if (!memory.isAddressValid(address, type.size))
        return std::nullopt;
    const std::uint8_t* bytes = memory.getBuffer(address)->data + memory.extractOffset(address);
    Value value{&type,
                {bytes, bytes + type.size},
                m_definedness.unsetBytes(memory, memory.extractBuffer(address),
                                         memory.extractOffset(address), type.size)};
    m_machine.svm().toSimulated(type, value.bytes);
    return value;
}

std::uint64_t Group::addressOf(const Item& item, const Declared& variable) const {
    const unsigned char* data = item.state->getValueData(variable.address);
    std::uint64_t address = 0;
    if (data != nullptr)
        std::memcpy(&address, data, sizeof address);
    return address;
}

std::optional<Region> Group::regionNear(const Item& item, Space space,
                                        std::uint64_t address) const {
    std::vector<Region> candidates;
    for (const Region& region : m_regions) {
        if (space != Space::Private && (region.space == Space::Local) == (space == Space::Local))
            candidates.push_back(region);
    }
    for (std::size_t depth = 0; space == Space::Private && item.next && depth < item.frames.size();
         ++depth) {
        const Site& site =
            depth + 1 < item.frames.size() ? *item.frames[depth + 1].call : *item.next;
        for (const Declared& variable : m_machine.code().variablesAt(site)) {
            const Type& type = *variable.type;
            if (variable.space == Space::Private)
                candidates.push_back({variable.name, space,
                                      type.kind == Type::Kind::Array ? type.element : &type,
                                      addressOf(item, variable), type.size});
        }
    }
    const auto distance = [&](const Region& region) {
        return address < region.address
                   ? region.address - address
                   : std::max(address - region.address + 1, region.size) - region.size;
    };
    const auto nearest = std::ranges::min_element(candidates, {}, distance);
    if (nearest == candidates.end() || distance(*nearest) >= std::uint64_t{1}
                                                                 << (offsetBits(space) - 1))
        return std::nullopt;
    return *nearest;
}

std::string Group::placeText(const Item& item, Space space, std::uint64_t address,
                             std::size_t elementSize) const {
    const std::optional<Region> region = regionNear(item, space, address);
    if (!region)
        return fmt::format("{} address {:#x}", spaceName(space), address);
    return placeIn(*region, address, elementSize);
}

std::string placeIn(const Region& region, std::uint64_t address, std::size_t elementSize) {
    const auto offset = std::int64_t(address - region.address);
    const auto size = std::int64_t(
        std::max<std::size_t>(elementSize != 0 ? elementSize : region.element->size, 1));
    if (offset == 0 && region.size == std::uint64_t(size) && !region.allocation)
        return region.name;
    const std::int64_t within = (offset % size + size) % size;
    return fmt::format("{}[{}]{}", region.name, (offset - within) / size,
                       within == 0 ? "" : fmt::format(" + {} bytes", within));
}

} // namespace stillframe::cl
