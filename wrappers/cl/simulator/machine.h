// The captured dispatch, set up in Oclgrind's interpreter: its program, arguments and global
// memory. Oclgrind's own scheduler and checks are left out, so that any work-group can be run alone
// and any work-item stepped. There is one in a process, on its main thread.
#pragma once

#include "wrappers/cl/simulator/code.h"
#include "wrappers/cl/simulator/image_guards.h"
#include "wrappers/cl/simulator/saved_dispatch.h"
#include "wrappers/cl/simulator/svm_addresses.h"

#include <memory>

namespace oclgrind {
class Context;
class Kernel;
class KernelInvocation;
class Memory;
} // namespace oclgrind

namespace stillframe::cl {

using protocol::Index3;

// An address is a buffer's number, then an offset; private memory has shorter offsets.
constexpr unsigned offsetBits(Space space) {
    return space == Space::Private ? 32 : 48;
}

// Outside private memory. An address just below a buffer belongs to that buffer.
constexpr std::uint64_t nearestBuffer(std::uint64_t address) {
    return (address + (std::uint64_t{1} << (offsetBits(Space::Global) - 1))) >>
           offsetBits(Space::Global);
}

// Memory that has a name.
struct Region {
    std::string name;
    Space space = Space::Global;
    const Type* element = &byteType;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    std::optional<std::uint32_t> allocation;
    const llvm::Value* holder = nullptr; // by which each work-group finds its local memory
};

inline protocol::KernelMemory describe(const Region& region) {
    return {region.name, spaceName(region.space), region.element->name,
            region.size / std::max<std::size_t>(region.element->size, 1)};
}

struct Access {
    const oclgrind::Memory& memory;
    Space space;
    std::uint64_t address;
    std::size_t size;
    bool writes;
    bool atomic;
    const std::uint8_t* data; // that a plain write is about to store

    std::size_t buffer() const { return address >> offsetBits(space); }
    std::size_t offset() const { return address - (buffer() << offsetBits(space)); }
};

struct Item;

// What the running group is told of memory.
class Listener {
public:
    virtual ~Listener() = default;
    virtual void accessed(const Access& access) = 0;
    virtual void allocatedUnset(const oclgrind::Memory& memory, std::size_t buffer,
                                std::size_t size) = 0;
};

// What the checks are told of that group's doings.
class Watcher {
public:
    virtual ~Watcher() = default;
    // Returns whether it is within bounds, which an access to valid memory need not be.
    virtual bool accessed(const Access& access, bool valid) = 0;
    virtual void executed(const Item& item, const Site& site) = 0;
    virtual void misusedImage(const ImageFault& fault) = 0;
    virtual void fenced(bool local, bool global) = 0;
    virtual void barrierReached() = 0;
    virtual void dividedByZero() = 0;
    virtual void errorLogged(const std::string& message) = 0;
};

class Machine {
public:
    // Fills in `info` as far as it comes. Throws Unsupported.
    Machine(const SavedDispatch& saved, protocol::DispatchInfo& info);

    const SavedDispatch& saved() const { return m_saved; }
    const protocol::DispatchInfo& info() const { return m_info; }
    Code& code() { return *m_code; }
    const std::vector<Region>& regions() const { return m_regions; }
    std::uint64_t addressOf(std::uint32_t allocation) const { return m_addresses[allocation]; }
    const SvmAddresses& svm() const { return m_svm; }
    // The earlier kernels that may have written a read-only allocation.
    std::vector<std::string> suspectedWriters(std::uint32_t allocation) const;
    oclgrind::Memory& globalMemory() const;
    const oclgrind::KernelInvocation& invocation() const { return *m_invocation; }

    Index3 groupCounts() const;
    Index3 groupAt(std::uint64_t position) const;

    // Puts global memory back as it was before the dispatch.
    void reset();
    // Null for none.
    void listen(Listener* listener, Watcher* watcher);

private:
    class Relay;

    void setArgument(unsigned position);
    void chooseGroupSize();
    void addSharedVariables();
    void addSvm();
    void enterInvocation();

    const SavedDispatch& m_saved;
    protocol::DispatchInfo& m_info;
    // Oclgrind's objects refer to each other, and stay until the process ends.
    oclgrind::Context* m_context = nullptr;
    oclgrind::Kernel* m_kernel = nullptr;
    oclgrind::KernelInvocation* m_invocation = nullptr;
    Relay* m_relay = nullptr;
    std::unique_ptr<Code> m_code;
    std::vector<std::uint64_t> m_addresses;
    std::vector<Region> m_regions;
    SvmAddresses m_svm;
    std::vector<std::pair<std::uint64_t, protocol::Bytes>> m_programVariables;
};

// The position'th point of a box of those sizes, with x running fastest.
inline Index3 pointIn(const Index3& sizes, std::uint64_t position) {
    return {{position % sizes.at[0], position / sizes.at[0] % sizes.at[1],
             position / sizes.at[0] / sizes.at[1]}};
}

inline std::uint64_t positionIn(const Index3& sizes, const Index3& point) {
    return point.at[0] + sizes.at[0] * (point.at[1] + sizes.at[1] * point.at[2]);
}

} // namespace stillframe::cl
