// Follows values that nothing has set, through memory and arithmetic. Copying one is harmless and
// common, so it is a finding only once it decides a branch or an address, or reaches global memory.
// The main thread.
#pragma once

#include "wrappers/cl/simulator/findings.h"
#include "wrappers/cl/simulator/machine.h"

#include <bitset>

namespace stillframe::cl {

class Group;

class Definedness {
public:
    // For global memory as it is before the dispatch. `findings` may be null.
    Definedness(const Machine& machine, Findings* findings);

    void beginGroup(Group& group, std::size_t itemCount);
    void allocated(const oclgrind::Memory& memory, std::size_t buffer, std::size_t unsetSize);
    void accessed(const Access& access, bool valid);
    void executed(const Item& item, const Site& site);

    // Empty if all are set.
    std::vector<bool> unsetBytes(const oclgrind::Memory& memory, std::size_t buffer,
                                 std::size_t offset, std::size_t size) const;

private:
    // For each byte: set, never written, or from firstOrigin up, the read that it stems from.
    using Mark = std::uint32_t;
    static constexpr Mark set = 0;
    static constexpr Mark neverWritten = 1;
    static constexpr Mark firstOrigin = 2;
    static constexpr std::size_t widestValue = 128;

    struct Taint {
        std::bitset<widestValue> bytes;
        Mark origin = set;
    };
    using Taints = std::unordered_map<const llvm::Value*, Taint>;

    struct Origin {
        protocol::Witness read;
        Space space;
        std::size_t buffer;
    };

    std::span<Mark> marksAt(const oclgrind::Memory& memory, std::size_t buffer, std::size_t offset,
                            std::size_t size) const;
    void load(const Access& access, std::span<Mark> marks);
    void store(const Access& access, std::span<Mark> marks);
    void report(Mark origin, const char* use);

    Taint taintOf(const llvm::Value* value) const;
    Taint resultOf(const Item& item, const llvm::Instruction& instruction);
    Taint laneByLane(const llvm::Instruction& instruction) const;
    Taint rearranged(const Item& item, const llvm::Instruction& instruction) const;
    Taint byteByByte(const Item& item, const llvm::Instruction& instruction) const;
    Taint loaded(const llvm::Instruction& instruction) const;
    // What the current instruction stores, in `size` bytes. Empty for a plain copy of what it read.
    std::optional<Taint> stored(std::size_t size) const;

    const oclgrind::Memory& m_globalMemory;
    Findings* m_findings;
    Group* m_group = nullptr;
    // By memory and buffer. A buffer without marks is set throughout.
    mutable std::unordered_map<const oclgrind::Memory*, std::vector<std::vector<Mark>>> m_marks;
    std::vector<Taints> m_taints; // for each item, only of its values that have some
    std::vector<Mark> m_loaded;   // by the current instruction
    bool m_loadedUnset = false;
    std::vector<Origin> m_origins;
    std::map<std::size_t, std::string> m_suspectedWriters; // by global buffer
    std::map<std::pair<std::uint32_t, std::size_t>, Mark>
        m_originsBySite; // and item, in this group
};

} // namespace stillframe::cl
