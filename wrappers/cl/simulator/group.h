// One work-group in the making: its work-items, which the caller steps in any order, and its
// barriers. The main thread; one at a time.
#pragma once

#include "wrappers/cl/simulator/definedness.h"
#include "wrappers/cl/simulator/machine.h"

namespace oclgrind {
class WorkGroup;
class WorkItem;
} // namespace oclgrind

namespace stillframe::cl {

struct Item {
    struct Frame {
        const Site* call = nullptr;    // null for the kernel's own
        protocol::SourceLine lastLine; // of the statement that it is in
        std::uint64_t path = 0;        // a hash of the calls that led here
    };

    oclgrind::WorkItem* state;
    std::size_t position;
    Index3 global;
    Index3 local;
    const Site* next;              // null once it has finished
    const Site* barrier = nullptr; // while it waits at one
    std::vector<Frame> frames{{}};
    std::uint64_t steps = 0;

    bool ready() const { return next != nullptr && barrier == nullptr; }
    bool atStatement() const {
        return next && next->stops && next->place != frames.back().lastLine;
    }
    // Equal for two items that are at the same instruction by way of the same calls.
    std::uint64_t whereabouts() const { return next ? frames.back().path + next->id : 0; }
};

// "a[3]", in elements of that size; or, with 0, in the region's own.
std::string placeIn(const Region& region, std::uint64_t address, std::size_t elementSize = 0);

class Group : Listener {
public:
    Group(Machine& machine, Definedness& definedness, const Index3& id, Watcher* watcher = nullptr);
    ~Group() override;

    Machine& machine() const { return m_machine; }
    const Index3& id() const { return m_id; }
    std::vector<Item>& items() { return m_items; }
    std::uint64_t steps() const { return m_steps; }

    // Runs one instruction of an item that is ready. Throws Unsupported.
    void step(Item& item);
    // Once no item is ready. False if all have finished.
    bool passBarrier();

    // Who is acting, and where. During a copy that the whole group makes, the first that waits.
    const Item& actor() const { return *m_actor; }
    const Site& actorsSite() const { return *m_site; }
    bool actsAsOne() const { return m_actsAsOne; }

    // Empty if the address is out of bounds.
    std::optional<Value> read(const Item& item, const Type& type, Space space,
                              std::uint64_t address) const;
    std::uint64_t addressOf(const Item& item, const Declared& variable) const;
    const std::vector<Region>& regions() const { return m_regions; }
    // The named memory that an address lies in or has strayed from.
    std::optional<Region> regionNear(const Item& item, Space space, std::uint64_t address) const;
    // As placeIn words it.
    std::string placeText(const Item& item, Space space, std::uint64_t address,
                          std::size_t elementSize = 0) const;

private:
    const oclgrind::Memory& memoryOf(const Item& item, Space space) const;
    void accessed(const Access& access) override;
    void allocatedUnset(const oclgrind::Memory& memory, std::size_t buffer,
                        std::size_t size) override;

    Machine& m_machine;
    Definedness& m_definedness;
    Index3 m_id;
    Watcher* m_watcher;
    std::unique_ptr<oclgrind::WorkGroup> m_state;
    std::vector<Item> m_items;
    std::vector<Region> m_regions;
    Item* m_actor = nullptr;
    const Site* m_site = nullptr;
    bool m_actsAsOne = false;
    std::uint64_t m_steps = 0;
};

} // namespace stillframe::cl
