// Pointers into SVM mean the same to the program and its kernel, but Oclgrind has addresses of its
// own. Global memory and integers hold the program's, and a pointer that is in use holds
// Oclgrind's.
#pragma once

#include "wrappers/cl/simulator/types.h"

#include <map>

namespace llvm {
class Instruction;
}
namespace oclgrind {
class WorkItem;
}

namespace stillframe::cl {

class SvmAddresses {
public:
    void add(std::uint64_t real, std::uint64_t simulated, std::uint64_t size);
    bool empty() const { return m_byReal.empty(); }

    // Runs the item's next instruction, which is that one, translating what it takes and gives.
    void step(oclgrind::WorkItem& item, const llvm::Instruction& instruction) const;
    // Translates the pointers within a value that has been read from memory.
    void toSimulated(const Type& type, std::span<std::uint8_t> bytes) const;

private:
    struct Mapping {
        std::uint64_t real;
        std::uint64_t simulated;
        std::uint64_t size;
    };

    // Both leave any other address as it is.
    std::uint64_t simulated(std::uint64_t address) const;
    std::uint64_t real(std::uint64_t address) const;

    std::map<std::uint64_t, Mapping> m_byReal;
    std::map<std::uint64_t, Mapping> m_byBuffer;
};

} // namespace stillframe::cl
