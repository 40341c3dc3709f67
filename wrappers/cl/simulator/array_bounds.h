// The bounds of arrays that lie within something larger, where an overrun still meets valid memory.
// A pointer into a struct's array keeps that array's bounds wherever it is passed. A row of an
// array of arrays binds only its own subscript, since kernels often walk all rows from the first.
// The main thread.
#pragma once

#include "wrappers/cl/simulator/group.h"

namespace llvm {
class GEPOperator;
}

namespace stillframe::cl {

class ArrayBounds {
public:
    struct Extent {
        std::uint64_t start = 0;
        std::uint64_t size = 0; // 0 for no limit

        bool allows(std::uint64_t address, std::uint64_t length) const {
            return size == 0 || (length <= size && address - start <= size - length);
        }
    };

    void beginGroup(Group& group);
    void executed(const Item& item, const Site& site);
    // The array that the current instruction's access has left, if it has.
    std::optional<Extent> overrunBy(const Access& access) const;
    // Gives it a name, such as "points[3].weights".
    Region regionOf(Space space, const Extent& array) const;

private:
    struct Bounds {
        Extent member;
        Extent subscripted; // the array whose subscript was out of range

        bool any() const { return member.size != 0 || subscripted.size != 0; }
    };
    struct StoredPointer {
        std::uint64_t value;
        Extent member;
    };
    // Of one work-item. Pointers without bounds are left out.
    struct Pointers {
        std::unordered_map<const llvm::Value*, Bounds> inUse;
        std::unordered_map<std::uint64_t, StoredPointer> stored; // by their private address
    };

    Bounds boundsOf(const Item& item, const llvm::Value* pointer) const;
    Bounds narrowed(const Item& item, const llvm::GEPOperator& step) const;
    Bounds resultOf(const Item& item, const llvm::Instruction& instruction) const;
    void assign(const Item& item, const llvm::Value* pointer, const Bounds& bounds);
    void store(const Item& item, const llvm::Instruction& instruction);

    Group* m_group = nullptr;
    std::vector<Pointers> m_pointers;
};

} // namespace stillframe::cl
